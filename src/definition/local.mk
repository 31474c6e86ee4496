# Profiler definitions: a YAML file and an install become flags, environment and signatures.

libtools_a_SOURCES += \
	src/definition/annotations.c src/definition/annotations.h \
	src/definition/catalogue.c src/definition/schema.c src/definition/definition.h \
	src/definition/config_load.c src/definition/config_prepared.h \
	src/definition/config_parse.c src/definition/config_read.c src/definition/config.h \
	src/definition/flags.c src/definition/flags.h \
	src/definition/install.c src/definition/install.h \
	src/definition/measure.c src/definition/measure.h \
	src/definition/prefix.c src/definition/prefix.h \
	src/definition/search.c src/definition/search.h \
	src/definition/placeholder.c src/definition/placeholder.h \
	src/definition/recognition.c src/definition/recognition.h

nodist_libtools_a_SOURCES = src/definition/prepared_yaml.c
CLEANFILES += src/definition/prepared_yaml.c
EXTRA_DIST += src/definition/prepared_nothing.c
if CROSS_COMPILING
src/definition/prepared_yaml.c: src/definition/prepared_nothing.c
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cat '$<' >$@
else
noinst_PROGRAMS = src/definition/prepare-yaml
src_definition_prepare_yaml_SOURCES = src/definition/prepare-yaml.c src/definition/config_parse.c \
	src/common/error.c
src_definition_prepare_yaml_LDADD = $(TOOL_LIBS)
src/definition/prepared_yaml.c: src/definition/prepare-yaml \
		$(sort $(wildcard $(srcdir)/share/*.yaml $(srcdir)/share/profilers/*.yaml))
	$(AM_V_GEN)./$^ >$@.new && mv $@.new $@
endif

dist_man_MANS += man/profwrap-profiler.5 man/profwrap.3

check_PROGRAMS += tests/unit/definition.test
tests_unit_definition_test_SOURCES = tests/unit/definition.c
EXTRA_DIST += tests/profilers.bash
