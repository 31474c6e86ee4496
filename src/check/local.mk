# Whether a file will record, and for which profilers; and prof-check.

libtools_a_SOURCES += \
	src/check/coverage.c src/check/coverage.h \
	src/check/detection.c src/check/detection.h \
	src/check/loader.c src/check/loader.h \
	src/check/recogniser.c src/check/recogniser.h \
	src/check/survey.c src/check/survey.h \
	src/check/toolchain_sources.c src/check/toolchain_sources.h \
	src/check/traces.c src/check/traces.h \
	src/check/verdict.c src/check/verdict.h \
	src/check/verdict_json.c src/check/verdict_text.c src/check/verdict_output.h

bin_PROGRAMS += bin/prof-check
bin_prof_check_SOURCES = src/cmd/prof-check.c
dist_man_MANS += man/prof-check.1
