# The recorder.

runtime_sources += \
	src/runtime/record/adoption.c \
	src/runtime/record/counters.c \
	src/runtime/record/frames.c \
	src/runtime/record/functions.c \
	src/runtime/record/jumps.c \
	src/runtime/record/merge.c \
	src/runtime/record/metrics.c \
	src/runtime/record/recorder.c \
	src/runtime/record/stacks.c \
	src/runtime/record/table.c \
	src/runtime/record/tail_calls.c \
	src/runtime/record/thread.c \
	src/runtime/record/thread_life.c \
	src/runtime/record/trace.c \
	src/runtime/record/tree.c \
	src/runtime/record/usage.c
