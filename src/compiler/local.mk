# One compiler command line: expand, classify, rewrite.

libtools_a_SOURCES += \
	src/compiler/command.c src/compiler/command.h \
	src/compiler/compilers.c src/compiler/compilers.h \
	src/compiler/dialect.c src/compiler/dialect.h \
	src/compiler/inputs.c src/compiler/inputs.h \
	src/compiler/inside.h \
	src/compiler/linker.c src/compiler/linker.h \
	src/compiler/marking.c src/compiler/marking.h \
	src/compiler/names.c src/compiler/names.h \
	src/compiler/options.c src/compiler/options.h \
	src/compiler/plugin.h \
	src/compiler/response.c src/compiler/response.h \
	src/compiler/rewrite.c src/compiler/rewrite.h

# Runs in users' compiles.
private_PROGRAMS += lib/profwrap-rooms
lib_profwrap_rooms_SOURCES = src/compiler/add_rooms.c
lib_profwrap_rooms_LDADD =
src/compiler/add_rooms.$(OBJEXT) lib/profwrap-rooms$(EXEEXT): override CFLAGS += -fno-sanitize=all

check_PROGRAMS += tests/unit/compiler.test
tests_unit_compiler_test_SOURCES = tests/unit/compiler.c
