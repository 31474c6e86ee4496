// A report's first table as CSV (RFC 4180, with bare line feeds).
#pragma once

#include "report/report.h"

bool csv_write(struct report *report, FILE *out, GError **error);
