# Reading the loaded code.

runtime_sources += \
	src/runtime/code/frame_rules.c \
	src/runtime/code/modules.c \
	src/runtime/code/unwind.c
