title: mpiP
summary: time and bytes of MPI calls, by call site
get: spack install mpip, or https://github.com/LLNL/mpiP
install:
  library: mpiP
  variables: MPIP_ROOT MPIP_DIR MPIP_HOME
  mpi-library: libmpiP.so
build:
  - when: link
    unless: mpi shared
    skip: mpiP measures only MPI calls, and this link has no MPI
  - compile: -g
  # After the MPI library it would be loaded and never called.
  - when: mpi
    link: -Wl,--push-state,--no-as-needed -l${library} -Wl,--pop-state
    libraries: -L${libdir} -Wl,-rpath,${libdir}
measure:
  - read: cat "$(ls -t ${name}.*.mpiP | head -n 1)"
