# Stored runs: reading and merging.

libtools_a_SOURCES += \
	src/profile/chunks.h \
	src/profile/profile.h \
	src/profile/samples.h
