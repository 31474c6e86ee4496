# MPI jobs.

runtime_sources += \
	src/runtime/job/handles.c \
	src/runtime/job/hydra.c src/runtime/job/hydra.h \
	src/runtime/job/launcher.c src/runtime/job/launcher.h \
	src/runtime/job/mpi_calls.c src/runtime/job/mpi_calls.h
