// What other profilers have written, which prof-report cannot read but can name the reader of.
#pragma once

#include <glib.h>
#include <stdint.h>

// A sentence on the newest such result that is at `path`, or in that folder, and was written after
// this time. NULL if there is none.
char *results_advice(const char *path, uint64_t after_unix_ns);
