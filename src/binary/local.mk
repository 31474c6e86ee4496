# ELF files: marks, symbols, source lines; and prof-check.

libtools_a_SOURCES += \
	src/binary/binary.h \
	src/binary/debug_info.c src/binary/debug_info.h \
	src/binary/elf_file.c src/binary/elf_file.h \
	src/binary/inlining.c src/binary/inlining.h \
	src/binary/names.c src/binary/names.h \
	src/binary/ranges.c src/binary/ranges.h \
	src/binary/symbols.c src/binary/symbols.h \
	src/binary/verdict.h
