# Which MPI a command gets; generating and caching the wrappers for it.

libtools_a_SOURCES += \
	src/mpi/agreement.c src/mpi/agreement.h \
	src/mpi/c_compiler.c src/mpi/c_compiler.h \
	src/mpi/cache.c src/mpi/cache.h \
	src/mpi/generate.c src/mpi/generate.h \
	src/mpi/libraries.c src/mpi/libraries.h \
	src/mpi/link.c src/mpi/link.h \
	src/mpi/loaded.c src/mpi/loaded.h \
	src/mpi/prototypes.c src/mpi/prototypes.h \
	src/mpi/tool.c src/mpi/tool.h

private_PROGRAMS += lib/prof-mpi-wrappers
lib_prof_mpi_wrappers_SOURCES = src/mpi/main.c

# The runtime's interface as one header, for the wrappers. Its date is part of the cache's key, so
# it is also made anew when the generator changes.
mpi_interface = $(addprefix src/format/, \
	profile_format.h files_format.h job_format.h callee.h mpi_interface.h mark.h own_code.h)
private_DATA += lib/profwrap-mpi-calls.h
CLEANFILES += lib/profwrap-mpi-calls.h
lib/profwrap-mpi-calls.h: $(mpi_interface) src/mpi/generate.c src/mpi/prototypes.c src/mpi/cache.c
	$(AM_V_GEN)$(MKDIR_P) lib && (cd '$(srcdir)' && sed '/^#include "/d' $(mpi_interface)) >$@

check_PROGRAMS += tests/unit/mpi.test
tests_unit_mpi_test_SOURCES = tests/unit/mpi.c

dist_man_MANS += man/profwrap-calls.7
EXTRA_DIST += tests/mpi.bash tests/tables.bash
