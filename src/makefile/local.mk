# Makefiles: find, read, probe, propose, apply, revert; and prof-adapt.

libtools_a_SOURCES += src/build/dry_run.c src/build/dry_run.h

private_PROGRAMS += lib/profwrap-dry.so
lib_profwrap_dry_so_SOURCES = src/build/dry_guard.c src/build/dry_guard.h
lib_profwrap_dry_so_CFLAGS = $(AM_CFLAGS) -fPIC -fno-sanitize=all -DPROFWRAP_SKIP
lib_profwrap_dry_so_LDFLAGS = $(AM_LDFLAGS) -shared -fno-sanitize=all -DPROFWRAP_SKIP
lib_profwrap_dry_so_LDADD = -ldl

libtools_a_SOURCES += \
	src/makefile/block.c src/makefile/block.h \
	src/makefile/edit.c src/makefile/edit.h \
	src/makefile/lines.c src/makefile/lines.h \
	src/makefile/origin.c src/makefile/origin.h \
	src/makefile/probe.c src/makefile/probe.h \
	src/makefile/project.c src/makefile/project.h \
	src/makefile/shell.c src/makefile/shell.h \
	src/makefile/survey.c src/makefile/survey.h \
	src/makefile/transaction.c src/makefile/transaction.h

check_PROGRAMS += tests/unit/makefile.test
tests_unit_makefile_test_SOURCES = tests/unit/makefile.c
