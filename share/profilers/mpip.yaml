title: mpiP
summary: time and bytes of MPI calls, by call site
get: spack install mpip, or https://github.com/LLNL/mpiP
recognise:
  signs:
    - needs: libmpiP.so*
    - {defines: mpiPi mpiPi_init, in: program}
    - {text: "*Storing mpiP output in*", static: true, stripped: true}
  silent:
    - when: {in: program, needs: libmpiP.so*, after: libmpi.so* libmpich.so* libmpi_cray.so*}
      reason: the MPI library comes before libmpiP, so no call passes through mpiP
      cure: put -lmpiP before the MPI library in the link
    # A library may start MPI for the program, as PetscInitialize does.
    - when:
        in: program
        marked: true
        needs: libmpiP.so*
        unless: [calls: "*MPI* *mpi* *nitiali* dlopen"]
      reason: it calls no MPI function, and mpiP measures nothing else
      cure: choose another profiler for this program
install:
  library: mpiP
  variables: MPIP_ROOT MPIP_DIR MPIP_HOME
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
result:
  files: "*.mpiP"
  read: cat ${result}
