// How one family of compilers spells its command line. See `dialects` in share/compilers.yaml.
#pragma once

#include "compiler/options.h"

// How a flag reaches only the host's side, in a compiler that also makes code for a device.
typedef struct {
    const char *option;        // goes before the flag, in the same word if it ends in =
    const char *linker_option; // stands for -Wl, if that is not understood
    const char *except;        // a pattern for the flags that stay as they are
    const char *compiler;      // if a separate program compiles for the host, its usual name
} HostRoute;

typedef struct {
    const char *name;
    const char *family; // NULL if only a trial can tell
    const char *banner;
    const char **files;

    // From those files; `options` is NULL until they are loaded.
    OptionTable *options;
    const char *default_level;
    const char *own_library;
    HostRoute host;
} Dialect;

// Does nothing the second time. What it loads lives as long as `owner`.
bool dialect_load(Dialect *dialect, ConfigFile *owner, GError **error);

// Respells flags that were written for GCC or clang, so that they reach the host's side alone.
void dialect_route_to_host(const Dialect *dialect, GPtrArray *flags);
