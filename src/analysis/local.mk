# All that is derived from a run.

libtools_a_SOURCES += \
	src/analysis/analysis.c src/analysis/analysis.h \
	src/analysis/balance.c src/analysis/balance.h \
	src/analysis/call_graph.c src/analysis/call_graph.h \
	src/analysis/comparison.c src/analysis/comparison.h \
	src/analysis/estimate.c src/analysis/estimate.h \
	src/analysis/gate.c src/analysis/gate.h \
	src/analysis/growth.c src/analysis/growth.h \
	src/analysis/idle.c src/analysis/idle.h \
	src/analysis/lateness.c src/analysis/lateness.h \
	src/analysis/locks.c src/analysis/locks.h \
	src/analysis/memory.c src/analysis/memory.h \
	src/analysis/mpi/causes.c src/analysis/mpi/causes.h \
	src/analysis/mpi/efficiency.c src/analysis/mpi/efficiency.h \
	src/analysis/mpi/ranks.c src/analysis/mpi/ranks.h \
	src/analysis/mpi/sites.c src/analysis/mpi/sites.h \
	src/analysis/mpi/sizes.c src/analysis/mpi/sizes.h \
	src/analysis/mpi/steps.c src/analysis/mpi/steps.h \
	src/analysis/mpi/transfer.c src/analysis/mpi/transfer.h \
	src/analysis/mpi/waits.c src/analysis/mpi/waits.h \
	src/analysis/notices.c src/analysis/notices.h \
	src/analysis/number_list.c src/analysis/number_list.h \
	src/analysis/openmp.c src/analysis/openmp.h \
	src/analysis/places.c src/analysis/places.h \
	src/analysis/repeats.c src/analysis/repeats.h \
	src/analysis/sampling.h \
	src/analysis/scaling.c src/analysis/scaling.h \
	src/analysis/timeline.c src/analysis/timeline.h \
	src/analysis/unfinished.c src/analysis/unfinished.h \
	src/analysis/usage.c src/analysis/usage.h \
	src/analysis/work.c src/analysis/work.h

check_PROGRAMS += tests/unit/analysis.test
tests_unit_analysis_test_SOURCES = tests/unit/analysis.c
