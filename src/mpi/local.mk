# Generating and caching the wrappers for one MPI; listing PAPI's events.

libtools_a_SOURCES += \
	src/mpi/events.h \
	src/mpi/link.h
