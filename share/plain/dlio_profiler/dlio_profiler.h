/* prof-wrap --off puts this folder in C_INCLUDE_PATH, which comes before the system's folders. A
 * real header in those must still win. */
#if __has_include_next(<dlio_profiler/dlio_profiler.h>)
#include_next <dlio_profiler/dlio_profiler.h>
#else
#include "../../include/dlio_profiler/dlio_profiler.h"
#endif
