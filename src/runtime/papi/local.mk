# PAPI's events.

runtime_sources += \
	src/runtime/papi/events.c src/runtime/papi/events.h \
	src/runtime/papi/papi.c src/runtime/papi/papi.h

private_PROGRAMS += lib/list-events
lib_list_events_SOURCES = src/runtime/papi/list-events.c src/runtime/papi/papi.c
lib_list_events_LDADD = -ldl
# Like the rest of the runtime; a leak checker would report PAPI's own memory.
lib_list_events_LDFLAGS = $(AM_LDFLAGS) -fno-sanitize=all
