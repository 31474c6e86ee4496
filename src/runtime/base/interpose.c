#include "runtime/base/interpose.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#ifdef RUNTIME_STATIC

// The linker puts the program's code before libc's, which begins with this function.
void __libc_init_first(void);

void *interpose_resolve(Interposer *interposer)
{
    return interposer->next;
}

static bool has_libc_meaning(uintptr_t definition)
{
    return definition > (uintptr_t)__libc_init_first;
}

#else

__thread bool interpose_is_resolving;

// Under a plain program libc may come before us in the search order.
static void *find_scope(void)
{
    return dlsym(RTLD_NEXT, "fopen") ? RTLD_NEXT : dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
}

void *interpose_resolve(Interposer *interposer)
{
    static void *scope;
    int saved_errno = errno;
    bool was_resolving = interpose_is_resolving;
    interpose_is_resolving = true;
    if (!scope)
        scope = find_scope();
    interposer->next = dlsym(scope, interposer->name);
    // The failure is not the program's to find.
    if (!interposer->next)
        dlerror();
    interpose_is_resolving = was_resolving;
    errno = saved_errno;
    return interposer->next;
}

// The segment of a loaded file that holds an address.
typedef struct {
    uintptr_t address, begin, size;
    bool has_libc_meaning;
} Segment;

// True for libc, a second copy of the runtime, and sanitizers and other tools that stand in for
// libc.
static bool gives_libc_meaning(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *preloaded = getenv("LD_PRELOAD");
    return !strcmp(name, LIBC_SO) || !strcmp(name, LIBPTHREAD_SO) ||
           !strcmp(name, "libprofwrap.so") || strstr(name, "san.so") ||
           (preloaded && strstr(preloaded, name));
}

static int find_segment(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    Segment *segment = argument;
    for (int i = 0; i < file->dlpi_phnum; i++) {
        segment->begin = file->dlpi_addr + file->dlpi_phdr[i].p_vaddr;
        segment->size = file->dlpi_phdr[i].p_type == PT_LOAD ? file->dlpi_phdr[i].p_memsz : 0;
        if (segment->address - segment->begin < segment->size) {
            segment->has_libc_meaning = gives_libc_meaning(file->dlpi_name);
            return 1;
        }
    }
    return 0;
}

static bool has_libc_meaning(uintptr_t definition)
{
    // Nearly all are in the same segment as the one before.
    static Segment segment;
    segment.address = definition;
    bool is_found =
        definition - segment.begin < segment.size || dl_iterate_phdr(find_segment, &segment);
    return !is_found || segment.has_libc_meaning;
}

#endif

__attribute__((constructor(101))) void interpose_start(void)
{
    static bool has_begun;
    if (__atomic_exchange_n(&has_begun, true, __ATOMIC_RELAXED))
        return;
    for (Interposer *each = __start_profwrap_interposers; each < __stop_profwrap_interposers;
         each++) {
        void *next = NEXT_DEFINITION(*each);
        if (next && !has_libc_meaning((uintptr_t)next))
            each->entry = next;
    }
}
