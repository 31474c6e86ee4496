# Profiler definitions: a YAML file and an install become flags, environment and signatures.

libtools_a_SOURCES += \
	src/definition/annotations.c src/definition/annotations.h \
	src/definition/catalogue.c src/definition/catalogue.h \
	src/definition/config_parse.c src/definition/config_read.c src/definition/config.h \
	src/definition/definition.h \
	src/definition/results.c src/definition/results.h \
	src/definition/schema.c src/definition/schema.h \
	src/definition/flags.c src/definition/flags.h \
	src/definition/install.c src/definition/install.h \
	src/definition/measure.c src/definition/measure.h \
	src/definition/prefix.c src/definition/prefix.h \
	src/definition/search.c src/definition/search.h \
	src/definition/placeholder.c src/definition/placeholder.h \
	src/definition/recognition.c src/definition/recognition.h

dist_man_MANS += man/profwrap-profiler.5 man/profwrap.3

check_PROGRAMS += tests/unit/definition.test
tests_unit_definition_test_SOURCES = tests/unit/definition.c
EXTRA_DIST += tests/profilers.bash
