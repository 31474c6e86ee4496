// GCC's counters are all locked. On x86-64, its assembly is changed so that each thread has its
// own.
#pragma once

#include <glib.h>

// For code that leaves %r11 alone, and notes that can be read. The caller frees the result.
char *gcc_count_per_thread(const char *assembly, GBytes *notes);
