# The profile file format: all that the runtime and the commands share.

EXTRA_DIST += src/format
