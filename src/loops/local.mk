# Loops and statement counts, from the compiler's control-flow graph.

# The statements in a source's text.
libtools_a_SOURCES += \
	src/loops/outline/c.c src/loops/outline/c.h \
	src/loops/outline/c_tokens.c src/loops/outline/c_tokens.h \
	src/loops/outline/fortran.c src/loops/outline/fortran.h \
	src/loops/outline/fortran_statements.c src/loops/outline/fortran_statements.h \
	src/loops/outline/outline.c src/loops/outline/outline.h \
	src/loops/outline/source_file.c src/loops/outline/source_file.h \
	src/loops/outline/statement.h

# Graphs, and how an object carries them.
libtools_a_SOURCES += \
	src/loops/graph/graph.c src/loops/graph/graph.h \
	src/loops/graph/notes.h \
	src/loops/graph/notes_format.h \
	src/loops/graph/notes_read.c \
	src/loops/graph/notes_write.c \
	src/loops/graph/unit.c src/loops/graph/unit.h

# One function: its loops and its counts.
libtools_a_SOURCES += \
	src/loops/flow/conditions.c src/loops/flow/conditions.h \
	src/loops/flow/cycles.c src/loops/flow/cycles.h \
	src/loops/flow/false_lines.c src/loops/flow/false_lines.h \
	src/loops/flow/fortran_lines.c src/loops/flow/fortran_lines.h \
	src/loops/flow/naming.c src/loops/flow/naming.h \
	src/loops/flow/nest.c src/loops/flow/nest.h \
	src/loops/flow/order.c src/loops/flow/order.h \
	src/loops/flow/tally.c src/loops/flow/tally.h \
	src/loops/flow/trips.c src/loops/flow/trips.h

# What the compiler did with each loop.
libtools_a_SOURCES += \
	src/loops/remarks/compilers.c src/loops/remarks/compilers.h \
	src/loops/remarks/remark.c src/loops/remarks/remark.h

# A whole run.
libtools_a_SOURCES += \
	src/loops/annotate.c src/loops/annotate.h \
	src/loops/annotate_graphs.c src/loops/annotate_graphs.h \
	src/loops/annotate_remarks.c src/loops/annotate_remarks.h \
	src/loops/annotate_samples.c src/loops/annotate_samples.h \
	src/loops/annotation.c src/loops/annotation.h \
	src/loops/listing.c src/loops/listing.h \
	src/loops/source_text.c src/loops/source_text.h

# What runs around a compiler.
private_PROGRAMS += lib/profwrap-graph
lib_profwrap_graph_SOURCES = \
	src/loops/compile/assembly.c src/loops/compile/assembly.h \
	src/loops/compile/clang.c src/loops/compile/clang.h \
	src/loops/compile/gcc.c src/loops/compile/gcc.h \
	src/loops/compile/gcc_counters.c src/loops/compile/gcc_counters.h \
	src/loops/compile/invocation.c src/loops/compile/invocation.h \
	src/loops/compile/ir_counters.c src/loops/compile/ir_counters.h \
	src/loops/compile/ir_graph.c src/loops/compile/ir_graph.h \
	src/loops/compile/ir_text.c src/loops/compile/ir_text.h \
	src/loops/compile/main.c \
	src/loops/compile/object.c src/loops/compile/object.h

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
