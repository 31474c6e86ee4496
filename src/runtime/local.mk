# What runs inside the user's program.

runtime_sources =
include src/runtime/io/local.mk
include src/runtime/job/local.mk
include src/runtime/counts/local.mk
include src/runtime/regions/local.mk
