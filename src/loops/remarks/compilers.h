// From a compiler's own words to remarks. Each function appends them to the text of a section.
#pragma once

#include <glib.h>

// What GCC wrote for -fopt-info-vec-all-internals.
void remarks_from_gcc(GString *section, const char *report);

// gfortran's messages under -Warray-temporaries.
void remarks_from_gfortran_warnings(GString *section, const char *messages);

// Clang's optimisation record of the pass loop-vectorize, in YAML.
void remarks_from_clang(GString *section, const char *record);
