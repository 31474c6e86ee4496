# Random programs, for tests/differential/run.

check_PROGRAMS += tests/differential/make-program
tests_differential_make_program_SOURCES = \
	tests/differential/make-program.c tests/differential/program.h \
	tests/differential/write_c.c tests/differential/write_fortran.c
EXTRA_DIST += tests/differential/run tests/differential/csmith-main.h tests/differential/prelude.h
