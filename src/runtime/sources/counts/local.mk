# Edge counters of programs built with --counts.

runtime_sources += \
	src/runtime/sources/counts/banks.c src/runtime/sources/counts/banks.h \
	src/runtime/sources/counts/counts.c src/runtime/sources/counts/counts.h

if X86_64
# A thread claims its counters in the middle of any function, with values in all registers.
src/runtime/sources/counts/%.$(OBJEXT): override CFLAGS += -mgeneral-regs-only
endif

private_LIBRARIES += lib/libprofwrap-counts.a
lib_libprofwrap_counts_a_SOURCES = src/runtime/sources/counts/gcov.c
