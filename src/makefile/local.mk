# Makefiles: find, read, probe, propose, apply, revert; and prof-adapt.

libtools_a_SOURCES += src/build/dry_run.c src/build/dry_run.h

private_PROGRAMS += lib/profwrap-dry.so
lib_profwrap_dry_so_SOURCES = src/build/dry_guard.c src/build/dry_guard.h
lib_profwrap_dry_so_CFLAGS = $(AM_CFLAGS) -fPIC -fno-sanitize=all -DPROFWRAP_SKIP
lib_profwrap_dry_so_LDFLAGS = $(AM_LDFLAGS) -shared -fno-sanitize=all -DPROFWRAP_SKIP
lib_profwrap_dry_so_LDADD = -ldl
