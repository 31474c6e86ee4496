# Writing the profile.

runtime_sources += \
	src/runtime/output/alarm.c \
	src/runtime/output/chunks.c \
	src/runtime/output/run.c \
	src/runtime/output/threads.c \
	src/runtime/output/snapshots.c \
	src/runtime/output/symbols.c \
	src/runtime/output/writer.c
