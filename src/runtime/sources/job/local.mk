# MPI jobs.

runtime_sources += \
	src/runtime/sources/job/handles.c src/runtime/sources/job/handles.h \
	src/runtime/sources/job/hydra.c src/runtime/sources/job/hydra.h \
	src/runtime/sources/job/job.c src/runtime/sources/job/job.h \
	src/runtime/sources/job/launcher.c src/runtime/sources/job/launcher.h \
	src/runtime/sources/job/lead_ups.c src/runtime/sources/job/lead_ups.h \
	src/runtime/sources/job/mpi_calls.c \
	src/runtime/sources/job/mpi_thread.c src/runtime/sources/job/mpi_thread.h \
	src/runtime/sources/job/node.c src/runtime/sources/job/node.h \
	src/runtime/sources/job/places.c src/runtime/sources/job/places.h \
	src/runtime/sources/job/retired.c \
	src/runtime/sources/job/steps.c src/runtime/sources/job/steps.h \
	src/runtime/sources/job/transfers.c src/runtime/sources/job/transfers.h

# Preloaded by prof-run, after the runtime, whose functions it calls.
private_PROGRAMS += lib/libprofwrap-mpi.so
lib_libprofwrap_mpi_so_SOURCES = \
	src/runtime/base/loaded_file.c src/runtime/base/loaded_file.h \
	src/runtime/base/system_call.c \
	src/runtime/sources/job/attach/attach.c \
	src/runtime/sources/job/attach/helper.c src/runtime/sources/job/attach/helper.h \
	src/runtime/sources/job/attach/imports.c src/runtime/sources/job/attach/imports.h
lib_libprofwrap_mpi_so_LDFLAGS = $(AM_LDFLAGS) -shared
lib_libprofwrap_mpi_so_LDADD = -ldl
%/libprofwrap-mpi.so$(EXEEXT): override CFLAGS += -DPROFWRAP_SKIP -fno-sanitize=all
