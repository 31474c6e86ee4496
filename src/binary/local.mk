# ELF files: marks, symbols, source lines; and prof-check.

libtools_a_SOURCES += \
	src/binary/binary.h \
	src/binary/symbols.h \
	src/binary/verdict.h
