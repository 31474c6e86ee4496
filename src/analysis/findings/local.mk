# Why a run is slow.

libtools_a_SOURCES += \
	src/analysis/findings/blame.c src/analysis/findings/blame.h \
	src/analysis/findings/early_steps.c src/analysis/findings/early_steps.h \
	src/analysis/findings/finding.h \
	src/analysis/findings/findings.c src/analysis/findings/findings.h \
	src/analysis/findings/folding.c src/analysis/findings/folding.h \
	src/analysis/findings/inquiry.c src/analysis/findings/inquiry.h \
	src/analysis/findings/loop_sum.c src/analysis/findings/loop_sum.h \
	src/analysis/findings/messages.h \
	src/analysis/findings/rules.def \
	src/analysis/findings/thresholds.h \
	src/analysis/findings/verdict.c src/analysis/findings/verdict.h \
	src/analysis/findings/rules/allocation.c \
	src/analysis/findings/rules/array_temporary.c \
	src/analysis/findings/rules/counters.c \
	src/analysis/findings/rules/growing_cost.c \
	src/analysis/findings/rules/lock_contention.c \
	src/analysis/findings/rules/memory_growth.c \
	src/analysis/findings/rules/mpi_waits.c \
	src/analysis/findings/rules/narrow_vectors.c \
	src/analysis/findings/rules/not_inlined.c \
	src/analysis/findings/rules/not_vectorised.c \
	src/analysis/findings/rules/openmp.c \
	src/analysis/findings/rules/oversubscribed.c \
	src/analysis/findings/rules/page_faults.c \
	src/analysis/findings/rules/reference_blas.c \
	src/analysis/findings/rules/small_io.c \
	src/analysis/findings/rules/small_messages.c \
	src/analysis/findings/rules/unoptimised.c

dist_man_MANS += man/profwrap-findings.7

check_PROGRAMS += tests/unit/findings.test
tests_unit_findings_test_SOURCES = tests/unit/findings.c
