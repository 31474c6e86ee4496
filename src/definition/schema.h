// The keys of a definition's YAML file, and what each may hold.
#pragma once

#include "definition/definition.h"

// Takes over `file`.
Definition *definition_read(ConfigFile *file, const char *path, GError **error);
