# CPU samples.

runtime_sources += \
	src/runtime/sources/sample/sampler.c \
	src/runtime/sources/sample/short_threads.c \
	src/runtime/sources/sample/task_clock.c
