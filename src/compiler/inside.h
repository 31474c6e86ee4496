// Set below a compiler that has been dealt with, or that profwrap itself asks something: the
// outermost one wins. Needs no library.
#pragma once

#define WRAP_INSIDE "PROFWRAP_INSIDE_COMPILER"
