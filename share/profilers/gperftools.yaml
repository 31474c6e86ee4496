title: gperftools
summary: sampled CPU time
get: apt install libgoogle-perftools-dev google-perftools
recognise:
  signs:
    - needs: libprofiler.so* libtcmalloc_and_profiler.so*
    - calls: ProfilerStart ProfilerStartWithOptions HeapProfilerStart
    - {defines: ProfilerStart, in: program}
    - {text: "*CPUPROFILE_FREQUENCY", static: true, stripped: true}
annotations:
  headers: gperftools/profiler.h google/profiler.h
install:
  library: profiler
  reader: google-pprof pprof
  variables: GPERFTOOLS_ROOT GPERFTOOLS_DIR GPERFTOOLS_HOME
  pkg-config: libprofiler
build:
  - when: static
    skip: the gperftools profiler starts by itself only in a dynamically linked program
  - unless: fortran
    compile: -I${prefix}/include
  # Nothing calls the library, so the linker would drop it.
  - libraries: >-
      -L${libdir} -Wl,-rpath,${libdir}
      -Wl,--push-state,--no-as-needed -l${library} -Wl,--pop-state
measure:
  - environment: CPUPROFILE=${name}.prof
    read: ${reader} --text ${program} ${name}.prof
  # Each rank would overwrite the others' file.
  - when: mpi
    launcher: [sh, -c, 'CPUPROFILE=$CPUPROFILE.$$ exec "$0" "$@"']
    read: ${reader} --text ${program} ${name}.prof.*
    note: Delete the .prof files between runs, or pprof adds them up.
result:
  files: "*.prof *.prof.*"
  read: ${reader} --text PROGRAM ${result}
