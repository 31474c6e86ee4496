// The options that a source was compiled with, from DW_AT_producer in its debug information. GCC
// records them by default, and clang under -grecord-gcc-switches.
#pragma once

#include <stdbool.h>

typedef enum { OPTIMISED_UNKNOWN, OPTIMISED_NOT, OPTIMISED_LITTLE, OPTIMISED_FULLY } Optimisation;

typedef struct {
    Optimisation optimisation; // -O0; -O1 or -Og; the others
    char level[8];             // such as "-O2"; "" if none was given
    bool is_clang;
    bool is_fortran;
    bool is_for_any_x86_64; // so it has only SSE2's vectors of 16 bytes
    bool has_lto;
    bool forbids_inlining;
    char checks[32]; // an option that adds checks at run time, such as "-fcheck=all"; or ""
} BuildOptions;

// `producer` may be NULL.
BuildOptions producer_options(const char *producer);

// The options that bear on speed, such as "-O3 -march=skylake"; NULL if they were not recorded.
// The caller frees it.
char *producer_summary(const char *producer);
