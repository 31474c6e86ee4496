title: uftrace
summary: a trace of every call
get: apt install uftrace
recognise:
  as: usable
  replaces: gprof instrument-functions
  signs:
    - calls: mcount _mcount __fentry__ __cyg_profile_func_enter
    - section: __patchable_function_entries xray_instr_map
    - option: -p -pg -finstrument-functions
  silent:
    - when: {static: true}
      reason: uftrace cannot trace a static program
      cure: link it without -static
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
result:
  files: uftrace.data uftrace.data.[0-9]*
  read: ${reader} report -d ${result}
