# Timed I/O and waiting calls.

runtime_sources += \
	src/runtime/io/descriptors.c \
	src/runtime/io/files.c \
	src/runtime/io/files.h \
	src/runtime/io/scans.c \
	src/runtime/io/scans.h \
	src/runtime/io/sleeps.c \
	src/runtime/io/spin_lock.h \
	src/runtime/io/streams.c \
	src/runtime/io/timed.c \
	src/runtime/io/timed.h \
	src/runtime/io/waits.c
