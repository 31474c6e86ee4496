title: Score-P
summary: profiles and traces for Cube, Scalasca and Vampir
get: spack install scorep, or https://www.score-p.org
recognise:
  replaces: instrument-functions uftrace
  signs:
    - needs: libscorep_*
    - {defines: scorep_subsystems, in: program}
    - calls: scorep_plugin_* SCOREP_User_* scorep_f_*
    - section: .scorep.region.*
    - {text: &start "*Score-P? initialized via constructor*", in: program, stripped: true}
  silent:
    - when:
        in: program
        unless:
          - needs: libscorep_measurement*
          - defines: SCOREP_InitMeasurement*
          - {stripped: true, text: *start}
      reason: the program lacks the measurement library, so nothing starts a measurement
      cure: compile and link the program with prof-wrap -p scorep, or through scorep
    - when:
        in: program
        stub: __cyg_profile_func_enter
        unless: &other-events
          - calls: SCOREP_User_* scorep_f_*
          - needs: >-
              libscorep_adapter_mpi_event* libscorep_adapter_opari2_openmp_event*
              libscorep_adapter_ompt_*
      reason: its function hooks are bound to the C library's empty ones
      cure: link with scorep --no-as-needed, as -flto needs
    - when: {in: program, stripped: true, calls: __cyg_profile_func_enter, unless: *other-events}
      reason: it is stripped, and Score-P finds functions by their symbols
      cure: build it without -s and strip
    - when:
        in: program
        needs: libscorep_adapter_mpi_mgmt*
        unless: [needs: libmpi*, calls: "MPI_* mpi_* *Initialize*"]
      reason: it is linked for MPI but calls none, and Score-P writes only at MPI_Finalize
      cure: build it with the plain compiler in place of mpicc
annotations:
  calls: scorep
  headers: scorep/SCOREP_User.h scorep/SCOREP_User.inc SCOREP_User.h
install:
  tool: scorep
  mpi-library: scorep_adapter_mpi_mgmt
  reader: scorep-score
  variables: SCOREP_ROOT SCOREP_DIR SCOREP_HOME EBROOTSCOREMINP
  queries:
    - name: cflags
      command: ${bindir}/scorep-config --cflags --user
      default: -g -finstrument-functions
    - name: fflags
      command: ${bindir}/scorep-config --fflags --user
      default: -g -finstrument-functions
build:
  # The instrumenter fails on these, writes nothing, or lets a shell mangle the -D.
  - when: compile
    unless: link fortran
    argument: &mishandled '^(-[ES]|-MM?|-fsyntax-only|-|-x.*|-D.*[$`\\].*)$'
    compile: $(cflags)
    last: true
  - when: compile fortran
    unless: link
    argument: *mishandled
    compile: $(fflags)
    last: true
  - prefix: ${tool} --user
  - when: mpi
    prefix: --mpp=mpi
  # It takes one kind of thread. By itself it notices -lpthread, and only the spelling of OpenMP's
  # option that it was configured with.
  - argument: &openmp ^(-(f|fi|q)?openmp(=.*)?|-mp(=.*)?|(-h)?omp)$
    prefix: --thread=omp
  - argument: ^-pthread$
    no-argument: *openmp
    prefix: --thread=pthread
  # Otherwise the hooks bind to the C library's empty ones.
  - when: lto link
    prefix: --no-as-needed
  # Version 6 finds no function in a position-independent program.
  - unless: shared static
    libraries: -no-pie
  - no-argument: *openmp
    last: true
  # It rewrites OpenMP sources, and would have make depend on the copies that it then deletes.
  - argument: ^(-Wp,)?-MM?D
    plain-dependencies: true
measure:
  - environment: SCOREP_EXPERIMENT_DIRECTORY=scorep-${name}
    read: ${reader} -r scorep-${name}/profile.cubex
result:
  files: scorep*/profile.cubex
  read: ${reader} -r ${result}
