# How the process starts, forks and ends.

runtime_sources += \
	src/runtime/lifecycle/confinement.c \
	src/runtime/lifecycle/copies.c \
	src/runtime/lifecycle/environment.c \
	src/runtime/lifecycle/exits.c \
	src/runtime/lifecycle/loading.c \
	src/runtime/lifecycle/preload.c \
	src/runtime/lifecycle/raw_calls.c \
	src/runtime/lifecycle/release_1.c \
	src/runtime/lifecycle/signals.c \
	src/runtime/lifecycle/start.c \
	src/runtime/lifecycle/threads.c

shared_runtime_sources += src/runtime/lifecycle/link_order.c
