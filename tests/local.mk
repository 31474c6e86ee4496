# `make check` runs the tests, `make bench` the benchmarks.

EXTRA_DIST += tests/run tests/helpers.bash tests/report.bash tests/suites tests/cases tests/bench tests/fixtures \
	tests/fuzz tests/install

check-local: all $(check_PROGRAMS)
	'$(srcdir)/tests/run' '$(abs_builddir)' $(SUITES)

bench: all $(check_PROGRAMS)
	'$(srcdir)/tests/bench/run' '$(abs_builddir)' $(BENCHES)

.PHONY: bench
