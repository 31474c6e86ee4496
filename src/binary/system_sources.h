// Telling the system's headers from the user's sources.
#pragma once

#include <stdbool.h>

// Patterns for their paths, separated by semicolons.
#define SYSTEM_SOURCES "^/usr/include/;^/usr/lib(64)?/;/include/c[+][+]/;/lib/clang/;/lib/gcc/"

bool source_is_system(const char *path);
