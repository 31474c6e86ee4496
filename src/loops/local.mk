# Loops and statement counts, from the compiler's control-flow graph.

libtools_a_SOURCES += \
	src/loops/flags.c src/loops/flags.h \
	src/loops/plugin.h
