title: gprof
summary: call counts and sampled times of one thread
get: apt install binutils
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
