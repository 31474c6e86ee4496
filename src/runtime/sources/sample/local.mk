# CPU samples.

EXTRA_DIST += src/runtime/sources/sample
runtime_sources += \
	src/runtime/sources/sample/hook_calls.c \
	src/runtime/sources/sample/light.c \
	src/runtime/sources/sample/placement.c \
	src/runtime/sources/sample/sampler.c \
	src/runtime/sources/sample/samples.c
