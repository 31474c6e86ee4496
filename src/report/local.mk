# Views and output formats; and prof-report.

bin_PROGRAMS += bin/prof-report
bin_prof_report_SOURCES = src/cmd/prof-report.c
dist_man_MANS += man/prof-report.1

libtools_a_SOURCES += \
	src/report/annotated.c src/report/annotated.h \
	src/report/cell_text.c src/report/cell_text.h \
	src/report/columns.h \
	src/report/cost_columns.c \
	src/report/csv.c src/report/csv.h \
	src/report/destination.c src/report/destination.h \
	src/report/diff.c src/report/diff.h \
	src/report/formats.c src/report/formats.h \
	src/report/function_columns.c \
	src/report/json.c src/report/json.h \
	src/report/messages_table.c \
	src/report/markdown.c src/report/markdown.h \
	src/report/pick.c src/report/pick.h \
	src/report/registry.c src/report/registry.h \
	src/report/report.c src/report/report.h \
	src/report/run_list.c src/report/run_list.h \
	src/report/summary.c src/report/summary.h \
	src/report/table.c src/report/table.h \
	src/report/terminal.c src/report/terminal.h \
	src/report/terminal_table.c src/report/terminal_table.h \
	src/report/text.c src/report/text.h \
	src/report/thread_waits.c \
	src/report/time_columns.c \
	src/report/view_callers.c \
	src/report/view_efficiency.c \
	src/report/view_findings.c \
	src/report/view_functions.c \
	src/report/view_io.c \
	src/report/view_loops.c \
	src/report/view_memory.c \
	src/report/view_metrics.c \
	src/report/view_openmp.c \
	src/report/view_mpi.c \
	src/report/view_ranks.c \
	src/report/view_scaling.c \
	src/report/view_source.c \
	src/report/view_threads.c \
	src/report/view_timeline.c \
	src/report/view_tree.c \
	src/report/view_waits.c \
	src/report/views.def src/report/views.h

check_PROGRAMS += tests/unit/report_text.test
tests_unit_report_text_test_SOURCES = tests/unit/report_text.c

include src/report/export/local.mk
