title: TAU
summary: profiles and traces for pprof and ParaProf
get: spack install tau, or https://tau.uoregon.edu
recognise:
  replaces: instrument-functions uftrace
  signs:
    - needs: libTAU.so* libTAUsh*
    - {defines: Tau_init_initializeTAU, in: program}
    - calls: &timers Tau_start Tau_start_timer Tau_lite_start_timer Tau_profile_c_timer
    - {text: "*TAU_CALLPATH_DEPTH", static: true, stripped: true}
  silent:
    - when:
        in: program
        stub: __cyg_profile_func_enter
        unless: [calls: *timers, defines: *timers]
      reason: its function hooks are bound to the C library's empty ones
      cure: put TAU's libraries after the objects in the link
annotations:
  calls: tau
  headers: TAU.h Profile/Profiler.h
install:
  tool: tau_cc.sh
  file: lib/Makefile.tau*
  reader: pprof
  below: "*" # a folder per architecture
  variables: TAU_MAKEFILE TAUROOT TAU_ROOT TAU_DIR TAU_HOME
  queries:
    - name: includes
      command: env TAU_MAKEFILE=${file} ${tool} -tau:showincludes
    - name: libs
      command: env TAU_MAKEFILE=${file} ${tool} -tau:showlibs
# Flags in place of tau_cc.sh, which would replace the build's compiler, drop the hooks of any
# path that holds ".h", and compile plainly after an error.
build:
  - compile: -g
  - unless: fortran
    compile: $(includes)
  # In a position-independent program TAU shows addresses and no names.
  # With LTO the linker learns too late that the hooks are needed.
  - unless: shared
    link: -Wl,-u,__cyg_profile_func_enter
    libraries: -no-pie $(libs)
  - family: clang
    compile: -finstrument-functions-after-inlining
    last: true
  - compile: -finstrument-functions
  - family: gcc
    compile: -finstrument-functions-exclude-file-list=/include/c++/,/lib/gcc/
measure:
  - read: ${reader}
result:
  files: profile.0.0.0
  read: (cd "$(dirname ${result})" && ${reader})
