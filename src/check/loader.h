// Where the dynamic loader would find a needed library; see ld.so(8).
#pragma once

#include "binary/dynamic.h"

// A file that needs libraries.
typedef struct Dependent {
    const char *path;
    const Dynamic *dynamic;
    const struct Dependent *loaded_by; // NULL for the file that is checked
    const char *library_path;          // set on that one: goes before LD_LIBRARY_PATH
} Dependent;

// Remembers the system's folders and what it has found in them.
typedef struct DynamicLoader DynamicLoader;

// `library_path` is the value of LD_LIBRARY_PATH to go by, or NULL; it must outlive the loader.
DynamicLoader *loader_new(const char *library_path);
void loader_free(DynamicLoader *loader);

// The path, which the caller frees, or NULL. Tells whether it is among the system's libraries.
char *loader_find(DynamicLoader *loader, const Dependent *dependent, const char *name,
                  bool *is_system);

// Whether this is the C library or a compiler's run-time library, which nobody instruments.
bool loader_is_toolchain_library(const char *name);
