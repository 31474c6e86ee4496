// The places where an install may be, from the most deliberate to the least.
#pragma once

#include "definition/definition.h"

// The values of the first install found (see install.h), in `dir` alone unless that is NULL.
// Otherwise NULL, and `places` has gained a line for each place.
GStrv search_install(const Definition *definition, const char *dir, GString *places);

// What a command prints, on one line. NULL, with an error, if it cannot be run or fails.
char *search_ask(char **argv, GError **error);
