# MPI jobs.

runtime_sources += \
	src/runtime/sources/job/handles.c \
	src/runtime/sources/job/hydra.c src/runtime/sources/job/hydra.h \
	src/runtime/sources/job/launcher.c src/runtime/sources/job/launcher.h \
	src/runtime/sources/job/mpi_calls.c src/runtime/sources/job/mpi_calls.h
