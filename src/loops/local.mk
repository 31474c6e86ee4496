# Loops and statement counts, from the compiler's control-flow graph.

# What a compile leaves in an object.
libtools_a_SOURCES += \
	src/loops/c_tokens.c src/loops/c_tokens.h \
	src/loops/fortran_statements.c src/loops/fortran_statements.h \
	src/loops/notes.h src/loops/notes_format.h src/loops/notes_read.c src/loops/notes_write.c \
	src/loops/outline.c src/loops/outline.h \
	src/loops/outline_c.c \
	src/loops/outline_fortran.c \
	src/loops/unit.c src/loops/unit.h

# One function: its loops and its counts.
libtools_a_SOURCES += \
	src/loops/conditions.c src/loops/conditions.h \
	src/loops/false_lines.c src/loops/false_lines.h \
	src/loops/false_lines_constructs.c \
	src/loops/false_lines_order.c \
	src/loops/graph.c src/loops/graph.h \
	src/loops/naming.c src/loops/naming.h \
	src/loops/nest.c src/loops/nest.h \
	src/loops/tally.c src/loops/tally.h \
	src/loops/trips.c src/loops/trips.h

# A whole run.
libtools_a_SOURCES += \
	src/loops/annotate_graphs.c \
	src/loops/annotate_samples.c \
	src/loops/annotation.c src/loops/annotation.h \
	src/loops/annotator.h \
	src/loops/listing.c src/loops/listing.h \
	src/loops/source_text.c src/loops/source_text.h

private_PROGRAMS += lib/profwrap-graph
lib_profwrap_graph_SOURCES = \
	src/loops/compile/clang.c \
	src/loops/compile/compile.c src/loops/compile/compile.h \
	src/loops/compile/gcc.c \
	src/loops/compile/ir.h src/loops/compile/ir_counters.c \
	src/loops/compile/ir_graph.c src/loops/compile/ir_text.c \
	src/loops/compile/main.c

# These are loaded into compilers.
private_PROGRAMS += lib/profwrap-loops.so lib/profwrap-counts.so
lib_profwrap_loops_so_SOURCES = src/loops/compile/plugin.c
lib_profwrap_loops_so_LDFLAGS = $(AM_LDFLAGS) -shared
lib_profwrap_loops_so_LDADD = -ldl
lib_profwrap_counts_so_SOURCES = $(lib_profwrap_loops_so_SOURCES)
lib_profwrap_counts_so_LDFLAGS = $(lib_profwrap_loops_so_LDFLAGS)
lib_profwrap_counts_so_LDADD = $(lib_profwrap_loops_so_LDADD)
src/loops/compile/plugin.$(OBJEXT) lib/profwrap-loops.so$(EXEEXT) lib/profwrap-counts.so$(EXEEXT): \
	override CFLAGS += -DPROFWRAP_SKIP -fPIC -fno-sanitize=all

check_PROGRAMS += tests/tools/make-loops
tests_tools_make_loops_SOURCES = tests/tools/make-loops.c

check_PROGRAMS += tests/unit/loops.test
tests_unit_loops_test_SOURCES = tests/unit/loops.c
