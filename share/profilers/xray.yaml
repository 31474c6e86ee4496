title: LLVM XRay
summary: a trace of every call, for clang
get: apt install clang llvm libclang-rt-dev
recognise:
  signs:
    # clang's hooks for the built-in profiler are made of the same sleds.
    - section: xray_instr_map
      unless: [{section: __patchable_function_entries, with: [section: .note.profwrap]}]
    - {defines: __xray_init, in: program}
  silent:
    - when:
        in: program
        unless: [defines: __xray_init, {stripped: true, text: "*XRAY_OPTIONS"}]
      reason: it was linked without the XRay runtime
      cure: add -fxray-instrument to the link of the program
    - when: {in: program, unless: [section: xray_instr_map]}
      reason: it has the XRay runtime, but no instrumented function
      cure: compile with -fxray-instrument -fxray-instruction-threshold=1
install:
  tool: llvm-xray llvm-xray-*
build:
  # Without the threshold it leaves small functions out.
  - family: clang
    compile: -fxray-instrument -fxray-instruction-threshold=1
    link: -fxray-instrument
    last: true
  - skip: XRay needs clang; try make CC=clang CXX=clang++
measure:
  # By default it drops the calls that took less than 5 microseconds.
  - environment:
      - XRAY_OPTIONS=patch_premain=true xray_mode=xray-basic
      - XRAY_BASIC_OPTIONS=func_duration_threshold_us=0
    read: >-
      ${tool} account --instr_map=${program} --sort=sum --sortorder=dsc --deduce-sibling-calls
      --keep-going "$(ls -t xray-log.${name}.* | head -n 1)"
result:
  files: xray-log.*
  read: llvm-xray account --instr_map=PROGRAM ${result}
