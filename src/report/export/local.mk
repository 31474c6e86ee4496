# The HTML page and other tools' formats.

libtools_a_SOURCES += \
	src/report/export/callgrind.c \
	src/report/export/export.h \
	src/report/export/extrap.c \
	src/report/export/folded.c \
	src/report/export/html.c \
	src/report/export/page_data.c \
	src/report/export/page_data.h \
	src/report/export/page_heat.c \
	src/report/export/page_matrix.c \
	src/report/export/page_names.c \
	src/report/export/page_parts.h \
	src/report/export/page_values.h \
	src/report/export/page_views.c \
	src/report/export/pprof.c \
	src/report/export/scorep_filter.c \
	src/report/export/trace.c \
	src/report/export/trace_messages.c src/report/export/trace_messages.h
