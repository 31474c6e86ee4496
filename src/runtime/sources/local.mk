# The sources of measurements.

runtime_sources += src/runtime/sources/calls.c src/runtime/sources/events.c
runtime_sources += src/runtime/sources/machine.c

include src/runtime/sources/sample/local.mk
include src/runtime/sources/io/local.mk
include src/runtime/sources/locks/local.mk
include src/runtime/sources/openmp/local.mk
include src/runtime/sources/memory/local.mk
include src/runtime/sources/job/local.mk
include src/runtime/sources/papi/local.mk
include src/runtime/sources/counts/local.mk
include src/runtime/sources/regions/local.mk
include src/runtime/sources/timeline/local.mk
