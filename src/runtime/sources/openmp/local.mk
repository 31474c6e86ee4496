# OpenMP's regions, barriers, tasks and locks. In a static program there is no slot to rebind.

runtime_sources += \
	src/runtime/sources/openmp/entry_points.c \
	src/runtime/sources/openmp/team.c
