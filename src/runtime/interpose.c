#include "runtime/interpose.h"

#ifndef RUNTIME_STATIC

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>

void *interpose_resolve(void **slot, const char *name)
{
    int saved_errno = errno;
    void *next = dlsym(RTLD_NEXT, name);
    // Under a plain program libc comes before us, and only RTLD_DEEPBIND leads here.
    if (!next)
        next = dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
    *slot = next;
    errno = saved_errno;
    return next;
}

#endif
