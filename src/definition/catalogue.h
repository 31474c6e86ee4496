// Finding definitions by name.
//
// A name is looked up in the folders of PROFWRAP_PROFILER_PATH, then in profwrap/profilers under
// the XDG config folder, then in share/profilers. The first found hides the rest.
#pragma once

#include "definition/definition.h"

// The error for an unknown name lists the known ones.
Definition *definition_load(const char *name, GError **error);
Definition *definition_load_file(const char *path, GError **error);

// Every definition, sorted by name. The array owns them.
GPtrArray *definition_load_all(GError **error);
