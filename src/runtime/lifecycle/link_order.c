// GCC's AddressSanitizer refuses to run behind a preloaded library. prof-run tells it otherwise in
// ASAN_OPTIONS, but test suites often replace that variable.
#include "format/callee.h"

PROFWRAP_EXPORT const char *__asan_default_options(void);

// A program's own definition comes before this one.
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
