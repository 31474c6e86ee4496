# Stored runs: reading and merging.

libtools_a_SOURCES += \
	src/profile/callers.c src/profile/callers.h \
	src/profile/catalog.c src/profile/catalog.h \
	src/profile/chunks.c src/profile/chunks.h \
	src/profile/cost.c \
	src/profile/file.c src/profile/file.h \
	src/profile/files.c src/profile/files.h \
	src/profile/format_1.c src/profile/format_1.h \
	src/profile/internals.h \
	src/profile/ledger.c src/profile/ledger.h \
	src/profile/jobs.c src/profile/jobs.h \
	src/profile/load.c \
	src/profile/main_loop.c \
	src/profile/messages.c src/profile/messages.h \
	src/profile/metrics.c src/profile/metrics.h \
	src/profile/names.c src/profile/names.h \
	src/profile/notices.c \
	src/profile/pack.c src/profile/pack.h \
	src/profile/pair_map.c src/profile/pair_map.h \
	src/profile/placement.c src/profile/placement.h \
	src/profile/profile.h \
	src/profile/live.c src/profile/live.h \
	src/profile/origin.c src/profile/origin.h \
	src/profile/prune.c \
	src/profile/record.c src/profile/record.h \
	src/profile/run_details.c src/profile/run_details.h \
	src/profile/runs.c src/profile/runs.h \
	src/profile/samples.c src/profile/samples.h \
	src/profile/scan.h \
	src/profile/selection.c src/profile/selection.h \
	src/profile/shares.c src/profile/shares.h \
	src/profile/sparse.h \
	src/profile/split.h \
	src/profile/stored.h \
	src/profile/tally.c src/profile/tally.h \
	src/profile/timeline.c src/profile/timeline.h \
	src/profile/timing.c src/profile/timing.h \
	src/profile/tree.c src/profile/tree.h \
	src/profile/values.c src/profile/values.h

dist_man_MANS += man/profwrap-profile.5

check_PROGRAMS += tests/tools/make-profile
tests_tools_make_profile_SOURCES = tests/tools/make-profile.c $(timeline_parts)
# Its own objects, beside the runtime's.
tests_tools_make_profile_CPPFLAGS = $(AM_CPPFLAGS)

check_PROGRAMS += tests/unit/shares.test
tests_unit_shares_test_SOURCES = tests/unit/shares.c
