# PAPI's events.

runtime_sources += \
	src/runtime/sources/papi/events.c \
	src/runtime/sources/papi/papi.c src/runtime/sources/papi/papi.h

private_PROGRAMS += lib/list-events
lib_list_events_SOURCES = src/runtime/sources/papi/list-events.c src/runtime/sources/papi/papi.c
lib_list_events_LDADD = -ldl
# Like the rest of the runtime; a leak checker would report PAPI's own memory.
lib_list_events_LDFLAGS = $(AM_LDFLAGS) -fno-sanitize=all
