# Waits for locks, and who held them.

runtime_sources += \
	src/runtime/sources/locks/contention.c \
	src/runtime/sources/locks/pthreads.c
