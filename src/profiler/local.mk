# Profiler definitions: a YAML file and an install become flags, environment and signatures.

libtools_a_SOURCES += \
	src/profiler/annotations.c src/profiler/annotations.h \
	src/profiler/catalogue.c src/profiler/schema.c src/profiler/profiler.h \
	src/profiler/config_load.c src/profiler/config_prepared.h \
	src/profiler/config_parse.c src/profiler/config_read.c src/profiler/config.h \
	src/profiler/flags.c src/profiler/flags.h \
	src/profiler/install.c src/profiler/install.h \
	src/profiler/measure.c src/profiler/measure.h \
	src/profiler/prefix.c src/profiler/prefix.h \
	src/profiler/search.c src/profiler/search.h \
	src/profiler/placeholder.c src/profiler/placeholder.h \
	src/profiler/recognition.c src/profiler/recognition.h

nodist_libtools_a_SOURCES = src/profiler/prepared_yaml.c
CLEANFILES += src/profiler/prepared_yaml.c
EXTRA_DIST += src/profiler/prepared_nothing.c
if CROSS_COMPILING
src/profiler/prepared_yaml.c: src/profiler/prepared_nothing.c
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat '$<' >$@
else
noinst_PROGRAMS = src/profiler/prepare-yaml
src_profiler_prepare_yaml_SOURCES = src/profiler/prepare-yaml.c src/profiler/config_parse.c \
	src/common/error.c
src_profiler_prepare_yaml_LDADD = $(TOOL_LIBS)
src/profiler/prepared_yaml.c: src/profiler/prepare-yaml \
		$(sort $(wildcard $(srcdir)/share/*.yaml $(srcdir)/share/profilers/*.yaml))
	$(AM_V_GEN)./$^ >$@.new && mv $@.new $@
endif

dist_man_MANS += man/profwrap-profiler.5 man/profwrap.3

check_PROGRAMS += tests/unit/profiler.test
tests_unit_profiler_test_SOURCES = tests/unit/profiler.c
EXTRA_DIST += tests/profilers.bash
