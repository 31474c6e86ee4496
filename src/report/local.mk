# Views and output formats; and prof-report.

libtools_a_SOURCES += \
	src/report/json.h \
	src/report/report.h \
	src/report/table.h \
	src/report/text.h

include src/report/export/local.mk
