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
  - family: intel
    no-argument: ^-(g[1-3]?|debug(=.*)?)$
    compile: -g1
  - family: nvhpc
    no-argument: ^-g(opt)?$
    compile: -gopt
  # Without it, clang's least debug information does not say which function was inlined.
  - family: clang
    no-argument: *debug
    compile: -fdebug-info-for-profiling
  # The findings need each source's options, which GCC records unasked.
  - family: clang
    no-argument: ^-gno-record-
    compile: -grecord-gcc-switches
  # Samples find functions by their unwind entries, which change no code.
  - family: gcc clang
    compile: -fasynchronous-unwind-tables
  # Functions that the linker had folded into one would share their counts.
  - argument: (^|,)--?icf(=|,|$)
    libraries: -Wl,--icf=none
  # Samples are all that there can be.
  - when: hookless
    last: true
  # This one would turn our hooks into no-ops.
  - conflicts: -mnop-mcount
  # The hooks of src/runtime/hooks/x86_64.S. A split stack's prologue would come between them and
  # the function's return address.
  - family: gcc
    when: x86-64
    no-argument: &no-native ^-f(split-stack|xray-instrument)$
    compile: &fentry >-
      -fprofile -mfentry -mfentry-name=__profwrap_enter -minstrument-return=call
      -fno-ipa-icf -fno-partial-inlining
  # A link generates the code of any LTO object, with or without -flto.
  - family: gcc
    when: x86-64
    unless: compile
    no-argument: *no-native
    link: *fentry
  - family: gcc
    when: x86-64
    no-argument: *no-native
    last: true
  # See src/runtime/code/sleds.h. Given to the driver, -pg and -fxray-instrument would link their
  # own runtimes.
  - family: clang
    when: x86-64
    unless: offload
    no-argument: *no-native
    compile: >-
      -Xclang -pg -Xclang -mfentry -fpatchable-function-entry=31 -Xclang -fxray-instrument
      -Xclang -fxray-instruction-threshold=1 -Xclang -fxray-instrumentation-bundle=function-exit
    last: true
  - family: clang
    no-argument: ^-finstrument-functions$
    compile: -finstrument-functions-after-inlining
    last: true
  # ifx takes this, which leaves inlining alone. The trial finds that icc and ifort do not.
  - family: intel
    when: x86-64
    compile: -finstrument-functions-after-inlining
    last: true
  - family: nvhpc
    compile: -Minstrument=functions
    last: true
  - family: cray
    compile: -hfunc_trace
    last: true
  - compile: -finstrument-functions
measure:
  - read: prof-report
