// Reports as JSON. prof-report(1) gives the shape.
#pragma once

#include "report/report.h"

#include <jansson.h>

// A string from users' bytes, of which those that are not UTF-8 become \xNN; null for NULL.
json_t *json_from_bytes(const char *bytes);

// An array with an object per row.
json_t *json_from_table(const struct table *table);

// The run's summary: its program, size, wall time and split of time.
json_t *json_from_run(const struct profile *profile);

bool json_write(struct report *report, FILE *out, GError **error);
