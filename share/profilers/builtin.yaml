title: profwrap's built-in profiler
summary: exact call counts and times per call path, MPI, I/O, loops
recognise:
  # It is known by its marks, and needs no signs.
  replaces: instrument-functions uftrace
annotations:
  calls: builtin
# The mark in each object and the runtime at each link are added by src/build/additions.c.
build:
  # Source lines, unless the user asks for them or for more.
  - family: gcc clang flang
    no-argument: &debug ^-g([1-3]|gdb[1-3]?|dwarf(-\d)?|line-tables-only|mlt)?$
    compile: -g1
  - family: gcc clang
    argument: ^-g(gdb)?0$
    compile: -g1
  # Without it, clang's least debug information does not say which function was inlined.
  - family: clang
    no-argument: *debug
    compile: -fdebug-info-for-profiling
  # The findings need each source's options, which GCC records unasked.
  - family: clang
    no-argument: ^-gno-record-
    compile: -grecord-gcc-switches
  # With the build's own hooks beside ours, each call would count twice. The last option
  # would turn ours into no-ops.
  - conflicts: -finstrument-functions -finstrument-functions-after-inlining -mnop-mcount
  - family: gcc
    when: x86-64
    compile: &fentry >-
      -fprofile -mfentry -mfentry-name=__profwrap_enter -minstrument-return=call
      -fno-ipa-icf -fno-partial-inlining
  # A link generates the code of any LTO object, with or without -flto.
  - family: gcc
    when: x86-64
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
