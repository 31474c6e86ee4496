# What all of the runtime stands on.

runtime_sources += \
	src/runtime/base/arena.c \
	src/runtime/base/host.c \
	src/runtime/base/interpose.c \
	src/runtime/base/loaded_file.c \
	src/runtime/base/messages.c \
	src/runtime/base/output.c \
	src/runtime/base/own_signal.c \
	src/runtime/base/process.c \
	src/runtime/base/rights.c \
	src/runtime/base/signal_stack.c \
	src/runtime/base/status.c \
	src/runtime/base/system_call.c \
	src/runtime/base/vectors.c
