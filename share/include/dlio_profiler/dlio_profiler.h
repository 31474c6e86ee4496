/* DLIO Profiler's macros, for builds where it is not installed. Its regions become those of
 * <profwrap.h>; its set-up calls and metadata are dropped. As in the original, most of the macros
 * bring their own semicolon. */
#ifndef PROFWRAP_DLIO_PROFILER_H
#define PROFWRAP_DLIO_PROFILER_H

#include "../profwrap.h"

#define PROFWRAP_IGNORE_(a, b) ((void)(0 && ((void)(a), (void)(b), 0)));
#define PROFWRAP_IGNORE_SETUP_(log, dirs, pid) PROFWRAP_IGNORE_(((void)(log), dirs), pid)

#define DLIO_PROFILER_C_INIT PROFWRAP_IGNORE_SETUP_
#define DLIO_PROFILER_C_INIT_NO_BIND PROFWRAP_IGNORE_SETUP_
#define DLIO_PROFILER_C_FINI() ((void)0)
#define DLIO_PROFILER_C_FUNCTION_START() PROFWRAP_BEGIN(__func__);
#define DLIO_PROFILER_C_FUNCTION_END() PROFWRAP_END(__func__);
#define DLIO_PROFILER_C_REGION_START(name) PROFWRAP_BEGIN(#name);
#define DLIO_PROFILER_C_REGION_END(name) PROFWRAP_END(#name);
#define DLIO_PROFILER_C_FUNCTION_UPDATE_INT PROFWRAP_IGNORE_
#define DLIO_PROFILER_C_FUNCTION_UPDATE_STR PROFWRAP_IGNORE_
#define DLIO_PROFILER_C_REGION_UPDATE_INT(name, key, value) PROFWRAP_IGNORE_(key, value)
#define DLIO_PROFILER_C_REGION_UPDATE_STR(name, key, value) PROFWRAP_IGNORE_(key, value)

#ifdef __cplusplus
#define DLIO_PROFILER_CPP_INIT PROFWRAP_IGNORE_SETUP_
#define DLIO_PROFILER_CPP_INIT_NO_BIND PROFWRAP_IGNORE_SETUP_
#define DLIO_PROFILER_CPP_FINI() ((void)0)
#define DLIO_PROFILER_CPP_FUNCTION() PROFWRAP_FUNCTION();
#define DLIO_PROFILER_CPP_REGION(name) PROFWRAP_SCOPE(#name);
#define DLIO_PROFILER_CPP_REGION_START(name) PROFWRAP_BEGIN(#name);
#define DLIO_PROFILER_CPP_REGION_END(name) PROFWRAP_END(#name)
#define DLIO_PROFILER_CPP_FUNCTION_UPDATE PROFWRAP_IGNORE_
#define DLIO_PROFILER_CPP_REGION_UPDATE(name, key, value) PROFWRAP_IGNORE_(key, value)
#define DLIO_PROFILER_CPP_REGION_DYN_UPDATE(name, key, value) PROFWRAP_IGNORE_(key, value)
#endif

#endif
