title: gprof
summary: call counts and sampled times of one thread
get: apt install binutils
recognise:
  signs:
    # clang's entry hook for the built-in profiler has one of these names.
    - calls: &mcount mcount _mcount __fentry__ __gnu_mcount_nc
      unless: [{section: xray_instr_map, with: [section: .note.profwrap]}]
    - {calls: __monstartup, in: program}
    - {defines: __monstartup, static: true}
    - {text: "*GMON_OUT_PREFIX", static: true, stripped: true}
    - {option: -p -pg}
  silent:
    - when:
        in: program
        unless:
          - calls: __monstartup
          - defines: __gmon_start__
          - {static: true, stripped: true}
      reason: it was compiled with -pg, but not linked with it
      cure: add -pg to the link of the program
    - when:
        in: program
        unless: [calls: *mcount, defines: *mcount, {static: true, stripped: true}]
      reason: it was linked with -pg, but no function counts its calls
      cure: compile with -pg too
install:
  tool: gprof
  reader: gprof
build:
  - compile: -pg
    link: -pg
    conflicts: -fomit-frame-pointer
measure:
  - read: ${reader} -b ${program} gmon.out
  # Each rank would overwrite the others' file.
  - when: mpi
    environment: GMON_OUT_PREFIX=gmon.out
    read: ${reader} -b ${program} gmon.out.*
    note: Delete gmon.out.* between runs, or gprof adds them up.
result:
  files: gmon.out gmon.out.*
  read: ${reader} -b PROGRAM ${result}
