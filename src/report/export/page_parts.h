// The larger parts of the page's data, one to a file.
#pragma once

#include "report/export/page_values.h"
#include "report/report.h"

// An array of heat maps: by rank if there are several, and by thread if a rank has several.
json_t *page_heat_maps(Analysis *analysis);

// Who sent how much to whom; JSON's null if nobody did.
json_t *page_matrix(Profile *profile);

// An object with a short name for each function that would look like another without its template
// arguments and parameters, by its whole name.
json_t *page_distinct_names(const Profile *profile);

// An object with the title and tables of each view that this run has something for.
json_t *page_views(Report *report);
