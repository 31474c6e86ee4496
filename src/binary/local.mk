# ELF files: marks, symbols, source lines; and prof-check.

libtools_a_SOURCES += \
	src/binary/archive.c src/binary/archive.h \
	src/binary/binary.c src/binary/binary.h \
	src/binary/coverage.c src/binary/coverage.h \
	src/binary/debug_info.c src/binary/debug_info.h \
	src/binary/dynamic.c src/binary/dynamic.h \
	src/binary/elf_file.c src/binary/elf_file.h \
	src/binary/finding.c src/binary/finding.h \
	src/binary/inlining.c src/binary/inlining.h \
	src/binary/libtool.c src/binary/libtool.h \
	src/binary/loader.c src/binary/loader.h \
	src/binary/marks.c src/binary/marks.h \
	src/binary/names.c src/binary/names.h \
	src/binary/ranges.c src/binary/ranges.h \
	src/binary/recogniser.c src/binary/recogniser.h \
	src/binary/survey.c src/binary/survey.h \
	src/binary/symbols.c src/binary/symbols.h \
	src/binary/toolchain_sources.c src/binary/toolchain_sources.h \
	src/binary/traces.c src/binary/traces.h \
	src/binary/verdict.c src/binary/verdict.h \
	src/binary/verdict_json.c src/binary/verdict_text.c src/binary/verdict_output.h

bin_PROGRAMS += bin/prof-check
bin_prof_check_SOURCES = src/cmd/prof-check.c
dist_man_MANS += man/prof-check.1

check_PROGRAMS += tests/unit/symbols.test
tests_unit_symbols_test_SOURCES = tests/unit/symbols.c
