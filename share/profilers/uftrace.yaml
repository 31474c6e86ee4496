title: uftrace
summary: a trace of every call
get: apt install uftrace
install:
  tool: uftrace
  reader: uftrace
build:
  - when: static
    skip: uftrace needs a dynamically linked program
  - compile: -pg
    link: -pg
    conflicts: -fomit-frame-pointer
measure:
  - launcher: ${reader} record
    read: ${reader} report
  # Each rank needs a folder of its own.
  - when: mpi
    launcher: [sh, -c, 'exec "$0" record -d uftrace.data.$$ "$@"', "${reader}"]
    read: for data in uftrace.data.*; do ${reader} report -d "$data"; done
