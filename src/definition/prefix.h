// Whether one folder holds an install.
#pragma once

#include "definition/definition.h"

// The prefix that `path` belongs to: itself, or what is above a file, bin, lib or include.
char *prefix_of(const char *path);

// The placeholders' values (see install.h), or NULL with *lacking set to the first missing part.
GStrv prefix_examine(const InstallRecipe *recipe, const char *prefix, char **lacking);

// The paths FOLDER/PATTERN that exist, sorted. Only PATTERN has wildcards.
GStrv prefix_glob(const char *folder, const char *pattern);
