# The time axis.

timeline_parts = \
	src/runtime/sources/timeline/loop_sites.c src/runtime/sources/timeline/loop_sites.h \
	src/runtime/sources/timeline/slices.c src/runtime/sources/timeline/slices.h

runtime_sources += $(timeline_parts) \
	src/runtime/sources/timeline/resident.c \
	src/runtime/sources/timeline/time_axis.c

check_PROGRAMS += tests/unit/timeline.test
tests_unit_timeline_test_SOURCES = tests/unit/timeline.c $(timeline_parts)
tests_unit_timeline_test_CPPFLAGS = $(AM_CPPFLAGS)
