# Timed I/O and waiting calls.

runtime_sources += \
	src/runtime/sources/io/blocking.c \
	src/runtime/sources/io/blocking.h \
	src/runtime/sources/io/descriptors.c \
	src/runtime/sources/io/files.c \
	src/runtime/sources/io/files.h \
	src/runtime/sources/io/raw_waits.c \
	src/runtime/sources/io/raw_waits.h \
	src/runtime/sources/io/scans.c \
	src/runtime/sources/io/scans.h \
	src/runtime/sources/io/sleeps.c \
	src/runtime/sources/io/streams.c \
	src/runtime/sources/io/timed.c \
	src/runtime/sources/io/timed.h \
	src/runtime/sources/io/waits.c
