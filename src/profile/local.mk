# Stored runs: reading and merging.

libtools_a_SOURCES += \
	src/profile/chunks.h \
	src/profile/counters.h \
	src/profile/files.h \
	src/profile/job.h \
	src/profile/profile.h \
	src/profile/samples.h
