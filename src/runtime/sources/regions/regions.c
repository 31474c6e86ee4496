// What <profwrap.h> calls.
#include "runtime/sources/calls.h"

PROFWRAP_EXPORT void profwrap_region_begin(const char *name);

void profwrap_region_begin(const char *name)
{
    profwrap_region_open(name, PROFWRAP_HERE);
}
