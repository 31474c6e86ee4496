// strip and objcopy inside a build must leave an instrumented file its function names, and its
// weak hooks.
#pragma once

#include <glib.h>

// The command to run in place of this call of such a tool; the same if no file has our marks.
GStrv strip_spare_instrumented(char *const *argv);
