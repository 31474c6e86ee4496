# Edge counters of programs built with --counts.

runtime_sources += src/runtime/counts/counts.c src/runtime/counts/counts.h

private_LIBRARIES += lib/libprofwrap-counts.a
lib_libprofwrap_counts_a_SOURCES = src/runtime/counts/gcov.c
