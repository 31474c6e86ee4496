// Under prof-run the runtime is preloaded, and must start although no instrumented file calls it.
#include "format/run_variable.h"
#include "runtime/base/process.h"
#include "runtime/hooks/layout.h"

#include <dlfcn.h>

#ifndef RUNTIME_STATIC

// A program may have a copy of the runtime built in, which then does the recording.
static bool is_only_copy(void)
{
    Dl_info ours, found;
    void *function = dlsym(RTLD_DEFAULT, "profwrap_file_load");
    return dladdr(&process, &ours) && dladdr(function, &found) && ours.dli_fbase == found.dli_fbase;
}

__attribute__((constructor(102))) static void start_if_preloaded(void)
{
    static RunVariable variable;
    if (run_variable_read(&variable) && variable.scope == SCOPE_ALL && is_only_copy())
        profwrap_file_load(NULL);
}

#endif
