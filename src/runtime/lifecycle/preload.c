// Under prof-run the runtime is preloaded, and must start although no instrumented file calls it.
#include "format/run_variable.h"
#include "runtime/hooks/layout.h"
#include "runtime/lifecycle/copies.h"

#ifndef RUNTIME_STATIC

__attribute__((constructor(102))) static void start_if_preloaded(void)
{
    static RunVariable variable;
    if (run_variable_read(&variable) && variable.scope == SCOPE_ALL && copies_is_in_force())
        profwrap_file_load(NULL);
}

#endif
