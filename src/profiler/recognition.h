// The `recognise:` part of a definition: the traces that a profiler leaves in an ELF file.
#pragma once

#include "profiler/config.h"

// Matches if any one entry does. Each array may be NULL. A name ending in `*` is a prefix.
struct signature {
    const char **libraries; // DT_NEEDED
    const char **imports;   // undefined symbols
    const char **defines;   // defined symbols
    const char **sections;
    const char **strings; // found anywhere in read-only data
};

// A way to be instrumented and yet record nothing.
struct silent_rule {
    struct signature when, unless;
    const char *reason, *cure;
};

struct recognition {
    bool mention_only;        // named, but does not count as instrumentation: sanitizers
    struct signature hooks;   // what compiling leaves
    struct signature runtime; // what linking adds
    struct silent_rule **silent;
};

config_reader recognition_read; // struct recognition
