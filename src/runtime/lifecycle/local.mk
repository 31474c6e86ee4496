# How the process starts, forks and ends.

runtime_sources += \
	src/runtime/lifecycle/confinement.c \
	src/runtime/lifecycle/environment.c \
	src/runtime/lifecycle/exits.c \
	src/runtime/lifecycle/preload.c \
	src/runtime/lifecycle/raw_calls.c \
	src/runtime/lifecycle/signals.c \
	src/runtime/lifecycle/start.c \
	src/runtime/lifecycle/static_start.c \
	src/runtime/lifecycle/threads.c
