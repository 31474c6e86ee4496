title: profwrap's built-in profiler
summary: exact call counts and times per call path, MPI, I/O, loops
recognise:
  # It is known by its marks, and needs no signs.
  replaces: instrument-functions uftrace
annotations:
  calls: builtin
# The mark in each object and the runtime at each link are added by src/compiler.
build:
  - family: gcc
    when: x86-64
    compile: &fentry >-
      -fprofile -mfentry -mfentry-name=__profwrap_enter -minstrument-return=call
      -fno-ipa-icf -fno-partial-inlining
  # Under LTO the link generates the code.
  - family: gcc
    when: x86-64 lto
    unless: compile
    link: *fentry
  - family: gcc
    when: x86-64
    last: true
  - family: clang
    compile: -finstrument-functions-after-inlining
    last: true
  - compile: -finstrument-functions
measure:
  - read: prof-report
