#include "runtime/lifecycle/copies.h"

#include "format/callee.h"
#include "runtime/base/messages.h"

#include <dlfcn.h>
#include <stddef.h>

static bool is_in_other_namespace;

bool copies_is_in_other_namespace(void)
{
    return is_in_other_namespace;
}

#ifdef RUNTIME_STATIC

bool copies_yield_to_first(void)
{
    return false;
}

#else

PROFWRAP_EXPORT void profwrap_other_copy_yields(void)
{
    notice_raise(NOTICE_OTHER_NAMESPACE);
}

bool copies_is_in_force(void)
{
    Dl_info ours, found;
    void *function = dlsym(RTLD_DEFAULT, "profwrap_file_load");
    return dladdr(&is_in_other_namespace, &ours) && dladdr(function, &found) &&
           ours.dli_fbase == found.dli_fbase;
}

bool copies_yield_to_first(void)
{
    Dl_info ours;
    void *map;
    Lmid_t space;
    is_in_other_namespace = dladdr1(&is_in_other_namespace, &ours, &map, RTLD_DL_LINKMAP) &&
                            dlinfo(map, RTLD_DI_LMID, &space) == 0 && space != LM_ID_BASE;
    if (!is_in_other_namespace)
        return false;
    void *program = dlmopen(LM_ID_BASE, NULL, RTLD_LAZY);
    void (*tell)(void) =
        program ? (void (*)(void))dlsym(program, "profwrap_other_copy_yields") : NULL;
    if (tell)
        tell();
    else
        dlerror();
    return tell;
}

#endif
