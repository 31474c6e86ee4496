# `make check` runs the tests, `make bench` the benchmarks.

EXTRA_DIST += tests/run $(wildcard $(srcdir)/tests/*.bash) tests/suites tests/cases tests/bench tests/fixtures \
	tests/fuzz tests/cross tests/install tests/toolchains

include tests/differential/local.mk

check-local: all $(check_PROGRAMS)
	'$(srcdir)/tests/run' '$(abs_builddir)' $(SUITES)

bench: all $(check_PROGRAMS)
	'$(srcdir)/tests/bench/run' '$(abs_builddir)' $(BENCHES)

.PHONY: bench

# For tests/fuzz/run.
tests/fuzz/%.fuzz: $(srcdir)/tests/fuzz/%.c libtools.a
	@$(MKDIR_P) $(@D)
	$(AM_V_CCLD)$(COMPILE) -fsanitize=fuzzer -o $@ $< $(LDADD)

# clang-tidy on every C file that is built, with the flags that it is built with.
tidy_sources = $(sort $(patsubst $(srcdir)/%,%,$(wildcard \
	$(addprefix $(srcdir)/,$(filter %.c,$(SOURCES)) tests/fuzz/*.c tests/bench/workloads/*.c))))
tidy: $(tidy_sources:=.tidy)
%.c.tidy:
	@clang-tidy --quiet '$(srcdir)/$*.c' -- $(DEFS) $(AM_CPPFLAGS) $(AM_CFLAGS) -I. -I$(srcdir)/share/include \
		-DPRIVATE_FROM_BINDIR='""' -DDATA_FROM_BINDIR='""' -DBINDIR_FROM_PRIVATE='""' 2>/dev/null

.PHONY: tidy
