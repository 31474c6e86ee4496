# Reading and changing the loaded code.

runtime_sources += \
	src/runtime/code/modules.c \
	src/runtime/code/rooms.c \
	src/runtime/code/sleds.c

# The stack walker and the naming of library calls, which need nothing else of the runtime.
walk_sources = \
	src/runtime/code/callee.c \
	src/runtime/code/dynamic.c \
	src/runtime/code/instructions.c \
	src/runtime/code/loaded_file.c \
	src/runtime/code/readable.c \
	src/runtime/code/unwind_rules.c \
	src/runtime/code/walk.c
runtime_sources += $(walk_sources)

check_PROGRAMS += tests/unit/walk.test
tests_unit_walk_test_SOURCES = tests/unit/walk.c $(walk_sources) src/runtime/base/system_call.c
tests_unit_walk_test_LDADD = -lm -ldl -lpthread
# It looks at its own machine code.
tests/unit/walk.$(OBJEXT): override CFLAGS += -O2 -fno-builtin -fno-sanitize=all -fno-lto
