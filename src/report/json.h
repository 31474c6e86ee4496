// Reports as JSON. prof-report(1) gives the shape.
#pragma once

#include "report/report.h"

bool json_write(Report *report, FILE *out, GError **error);
