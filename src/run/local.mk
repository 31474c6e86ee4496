# prof-run: measuring a command that need not be instrumented.

libtools_a_SOURCES += \
	src/run/measure.c src/run/measure.h \
	src/run/pace.c src/run/pace.h \
	src/run/supervise.c src/run/supervise.h \
	src/run/unseen.c src/run/unseen.h

bin_PROGRAMS += bin/prof-run
bin_prof_run_SOURCES = src/cmd/prof-run.c
dist_man_MANS += man/prof-run.1
