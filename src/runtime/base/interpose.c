#include "runtime/base/interpose.h"

#ifndef RUNTIME_STATIC

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// The linker marks the ends of the section.
extern Interposer __start_profwrap_interposers[] __attribute__((visibility("hidden")));
extern Interposer __stop_profwrap_interposers[] __attribute__((visibility("hidden")));

// Under a plain program libc comes before us, and only RTLD_DEEPBIND leads to our definitions.
static void *find_scope(void)
{
    return dlsym(RTLD_NEXT, "fopen") ? RTLD_NEXT : dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
}

void *interpose_resolve(Interposer *interposer)
{
    static void *scope;
    int saved_errno = errno;
    if (!scope)
        scope = find_scope();
    interposer->next = dlsym(scope, interposer->name);
    // The failure is not the program's to find.
    if (!interposer->next)
        dlerror();
    errno = saved_errno;
    return interposer->next;
}

// The segment of a loaded file that holds an address.
typedef struct {
    uintptr_t address, begin, size;
    bool has_libc_meaning;
} Home;

// True for libc, a second copy of the runtime, and tools that stand in for libc as we do.
static bool gives_libc_meaning(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *preloaded = getenv("LD_PRELOAD");
    return !strcmp(name, LIBC_SO) || !strcmp(name, LIBPTHREAD_SO) ||
           !strcmp(name, "libprofwrap.so") || (preloaded && strstr(preloaded, name));
}

static int find_home(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    Home *home = argument;
    for (int i = 0; i < file->dlpi_phnum; i++) {
        home->begin = file->dlpi_addr + file->dlpi_phdr[i].p_vaddr;
        home->size = file->dlpi_phdr[i].p_type == PT_LOAD ? file->dlpi_phdr[i].p_memsz : 0;
        if (home->address - home->begin < home->size) {
            home->has_libc_meaning = gives_libc_meaning(file->dlpi_name);
            return 1;
        }
    }
    return 0;
}

__attribute__((constructor(101))) void interpose_start(void)
{
    static bool has_begun;
    if (__atomic_exchange_n(&has_begun, true, __ATOMIC_RELAXED))
        return;
    Home home = {0};
    Interposer *interposer = __start_profwrap_interposers;
    for (; interposer < __stop_profwrap_interposers; interposer++) {
        home.address =
            (uintptr_t)(interposer->next ? interposer->next : interpose_resolve(interposer));
        bool is_found = home.address - home.begin < home.size || dl_iterate_phdr(find_home, &home);
        if (is_found && !home.has_libc_meaning)
            interposer->entry = interposer->next;
    }
}

#endif
