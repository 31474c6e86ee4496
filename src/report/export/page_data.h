// What the HTML page shows, as JSON. templates/report/profile.js declares its shape.
#pragma once

#include "report/report.h"

#include <jansson.h>

json_t *page_data(Report *report);
