# MPI jobs and PAPI counters.

runtime_sources += \
	src/runtime/job/events.c src/runtime/job/events.h \
	src/runtime/job/handles.c \
	src/runtime/job/hydra.c src/runtime/job/hydra.h \
	src/runtime/job/launcher.c src/runtime/job/launcher.h \
	src/runtime/job/mpi_calls.c src/runtime/job/mpi_calls.h \
	src/runtime/job/papi.c src/runtime/job/papi.h
