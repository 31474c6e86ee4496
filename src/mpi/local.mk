# Generating and caching the wrappers for one MPI.
