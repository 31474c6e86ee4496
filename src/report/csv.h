// A report's first table as CSV (RFC 4180, with bare line feeds).
#pragma once

#include "report/report.h"

bool csv_write(Report *report, FILE *out, GError **error);
