title: DFTracer
summary: a trace of I/O calls and annotated regions
get: pip install dftracer
recognise:
  replaces: instrument-functions uftrace
  signs:
    - needs: libdftracer*
    # DLIO Profiler has the same functions, so only the library tells the two apart.
    - calls: initialize_region
      with: [calls: finalize_region]
      in: object library
      unless: [needs: libdlio_profiler*]
    - calls: _ZN8DFTracer*
  silent:
    - when:
        in: program
        unless:
          - calls: initialize_region initialize_main _ZN8DFTracer* __cyg_profile_func_enter
          - needs: libdftracer_preload*
          - marked: true # prof-wrap's run command preloads that
      reason: it is linked with the library, but nothing in it is annotated
      cure: >-
        mark functions with DFTRACER_C_FUNCTION_START() and _END(), or trace its I/O
        by preloading libdftracer_preload.so
annotations:
  calls: dlio
  headers: dftracer/dftracer.h
install:
  library: dftracer_core dftracer
  header: dftracer/dftracer.h
  variables: DFTRACER_ROOT DFTRACER_DIR DFTRACER_HOME
  pip: dftracer
build:
  - when: static
    skip: DFTracer needs a dynamically linked program
  - unless: fortran
    compile: -I${includedir}
  - link: -Wl,--push-state,--no-as-needed -l${library} -Wl,--pop-state
    libraries: -L${libdir} -Wl,-rpath,${libdir}
measure:
  # The preload library traces I/O. Linked in, it would abort every run that lacks INIT=PRELOAD.
  - environment: >-
      DFTRACER_ENABLE=1 DFTRACER_LOG_FILE=dftracer DFTRACER_DATA_DIR=all
      DFTRACER_INIT=PRELOAD LD_PRELOAD=${libdir}/libdftracer_preload.so
    read: zcat -f dftracer-*.pfw*
    note: The trace has one JSON event on each line; Perfetto opens it.
result:
  files: dftracer*.pfw *.pfw.gz
  read: zcat -f ${result}
