# MPI jobs and PAPI counters.
