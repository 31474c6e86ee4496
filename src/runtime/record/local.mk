# The recorder.

runtime_sources += \
	src/runtime/record/counter_readings.c \
	src/runtime/record/frames.c \
	src/runtime/record/jumps.c \
	src/runtime/record/recorder.c \
	src/runtime/record/tail_calls.c \
	src/runtime/record/thread.c \
	src/runtime/record/trace.c \
	src/runtime/record/tree.c
