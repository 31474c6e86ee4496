title: EZTrace
summary: traces of MPI, OpenMP and thread calls
recognise:
  signs:
    - needs: libeztpomp.so*
    - calls: eztrace_start eztrace_stop
