# Views and output formats; and prof-report.

include src/report/export/local.mk
