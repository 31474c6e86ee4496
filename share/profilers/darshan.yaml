title: Darshan
summary: I/O statistics of a job
recognise:
  signs:
    - needs: libdarshan.so*
    - {defines: darshan_core_initialize, in: program}
    - {text: "*DARSHAN_ENABLE_NONMPI", static: true, stripped: true}
  silent:
    - when: {in: program, needs: libdarshan.so*, after: libmpi.so* libmpich.so* libmpi_cray.so*}
      reason: the MPI library comes before libdarshan, which so misses MPI_Init
      cure: put -ldarshan before the MPI library in the link
result:
  files: "*.darshan"
  read: darshan-parser ${result}
