# Stored runs: reading and merging.

libtools_a_SOURCES += \
	src/profile/catalog.c \
	src/profile/chunks.c src/profile/chunks.h \
	src/profile/counters.c src/profile/counters.h \
	src/profile/file.c src/profile/file.h \
	src/profile/files.c src/profile/files.h \
	src/profile/internals.h \
	src/profile/load.c \
	src/profile/messages.c src/profile/messages.h \
	src/profile/metrics.c src/profile/metrics.h \
	src/profile/names.c src/profile/names.h \
	src/profile/notices.c \
	src/profile/profile.h \
	src/profile/prune.c \
	src/profile/runs.c src/profile/runs.h \
	src/profile/samples.c src/profile/samples.h \
	src/profile/tally.c \
	src/profile/tree.c

dist_man_MANS += man/profwrap-profile.5

check_PROGRAMS += tests/tools/make-profile
tests_tools_make_profile_SOURCES = tests/tools/make-profile.c
