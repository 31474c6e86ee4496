# ELF files: marks, symbols, source lines.

libtools_a_SOURCES += \
	src/binary/archive.c src/binary/archive.h \
	src/binary/binary.c src/binary/binary.h \
	src/binary/debug_info.c src/binary/debug_info.h \
	src/binary/dynamic.c src/binary/dynamic.h \
	src/binary/elf_file.c src/binary/elf_file.h \
	src/binary/inlining.c src/binary/inlining.h \
	src/binary/libtool.c src/binary/libtool.h \
	src/binary/marks.c src/binary/marks.h \
	src/binary/names.c src/binary/names.h \
	src/binary/producer.c src/binary/producer.h \
	src/binary/ranges.c src/binary/ranges.h \
	src/binary/symbols.c src/binary/symbols.h \
	src/binary/system_sources.c src/binary/system_sources.h

check_PROGRAMS += tests/unit/symbols.test
tests_unit_symbols_test_SOURCES = tests/unit/symbols.c
