// Adding to an object file that a compiler has finished.
#pragma once

#include <glib.h>

// Adds a section that is not loaded. A file that is not ELF, such as bitcode, stays as it is.
void object_add_section(const char *path, const char *name, const GString *contents);
