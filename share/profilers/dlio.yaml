title: DLIO Profiler
summary: a trace of I/O calls and annotated regions
get: pip install dlio_profiler_py
recognise:
  signs:
    - needs: libdlio_profiler*
    # DFTracer has the same functions, so only the library tells the two apart.
    - calls: initialize_region
      with: [calls: finalize_region]
      in: object library
      unless: [needs: libdftracer*]
    - calls: _ZN12DLIOProfiler*
  silent:
    - when:
        in: program
        unless:
          - calls: initialize_region initialize_main _ZN12DLIOProfiler*
          - needs: libdlio_profiler_preload*
          - marked: true # prof-wrap's run command preloads that
      reason: it is linked with the library, but nothing in it is annotated
      cure: >-
        mark functions with DLIO_PROFILER_C_FUNCTION_START() and _END(), or trace its I/O
        by preloading libdlio_profiler_preload.so
annotations:
  calls: dlio
  headers: dlio_profiler/dlio_profiler.h
install:
  library: dlio_profiler
  header: dlio_profiler/dlio_profiler.h
  variables: DLIO_PROFILER_ROOT DLIO_PROFILER_DIR DLIO_PROFILER_HOME
  pip: dlio_profiler
build:
  - when: static
    skip: DLIO Profiler needs a dynamically linked program
  - unless: fortran
    compile: -I${includedir}
  - link: -Wl,--push-state,--no-as-needed -l${library} -Wl,--pop-state
    libraries: -L${libdir} -Wl,-rpath,${libdir}
measure:
  # The preload library traces I/O. Linked in, it would crash every run that lacks INIT=PRELOAD.
  - environment: >-
      DLIO_PROFILER_ENABLE=1 DLIO_PROFILER_LOG_FILE=dlio DLIO_PROFILER_DATA_DIR=all
      DLIO_PROFILER_INIT=PRELOAD LD_PRELOAD=${libdir}/libdlio_profiler_preload.so
    read: cat dlio-*.pfw
    note: The trace has one JSON event on each line; Perfetto opens it.
result:
  files: "*.pfw"
  read: cat ${result}
