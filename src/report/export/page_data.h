// What the HTML page shows, as JSON. templates/report/profile.js declares its shape.
#pragma once

#include "report/report.h"

#include <jansson.h>

json_t *page_data(Report *report);

// An array of heat maps: by rank if there are several, and by thread if a rank has several.
json_t *page_heat_maps(Profile *profile);

// Who sent how much to whom; JSON's null if nobody did.
json_t *page_matrix(Profile *profile);

// An object with the tables of the views that this run has something for.
json_t *page_views(Report *report);

// A string of users' bytes, made printable; empty for NULL.
json_t *page_text(const char *bytes);

// A function's name without template arguments and parameters; empty if it has none.
json_t *page_short_name(const char *name);

static inline json_t *page_number(uint64_t number)
{
    return json_integer((json_int_t)number);
}
