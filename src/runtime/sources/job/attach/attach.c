// libprofwrap-mpi.so, which prof-run preloads: gives a plain program wrappers for the MPI that it
// has loaded. It defines no MPI name itself, since it cannot know the MPI, and a program may test
// for one. It loads the wrappers late, and points the program's imports at them.
#include "format/mpi_interface.h"
#include "runtime/sources/job/attach/helper.h"
#include "runtime/sources/job/attach/imports.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

enum { MOST_MODULES = 2048 };

static LoadedFile modules[MOST_MODULES];
static unsigned module_count;

static const char *libraries[MOST_LIBRARIES + 1];
static void *wrappers;
static bool has_started, is_busy, has_tried;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Not a tool such as libmpiP, nor stubs such as libmpiseq. The helper looks more closely.
static bool may_be_mpi(const char *path)
{
    static const char *const starts[] = {"libmpi.",  "libmpi_",    "libmpi-",
                                         "libmpich", "libmpifort", "libmpicxx"};
    const char *name = base_name(path);
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return !strstr(name, "stub") && !strstr(name, "serial") && !strstr(name, "dummy");
    return false;
}

static int find_mpi(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    return may_be_mpi(info->dlpi_name);
}

static int add_module(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    modules[module_count++] = loaded_file_of(info);
    return module_count == MOST_MODULES;
}

static const LoadedFile *module_at(const void *address)
{
    for (unsigned i = 0; i < module_count; i++)
        if (loaded_file_has(&modules[i], address))
            return &modules[i];
    return NULL;
}

// False if the program has its own definition: its wrappers, or another tool's. A library that was
// opened with RTLD_LOCAL shows none.
static bool reaches_mpi(Import import)
{
    void *target = import.target ? import.target : dlsym(RTLD_DEFAULT, import.name);
    const LoadedFile *definer = module_at(target);
    return !definer || may_be_mpi(definer->path);
}

static void *note_call(Import import, void *calls_mpi)
{
    if (!import.is_defined && *import.name != 'P' && !*(bool *)calls_mpi && reaches_mpi(import))
        *(bool *)calls_mpi = true;
    return NULL;
}

static bool calls_mpi(const LoadedFile *module)
{
    bool does = false;
    if (!may_be_mpi(module->path))
        imports_redirect(module, note_call, &does);
    return does;
}

static void *wrapper_for(Import import, void *unused)
{
    (void)unused;
    // For a name that has no wrapper, the search goes on to the MPI itself.
    void *found = dlsym(wrappers, import.name);
    const LoadedFile *definer = module_at(found);
    return (!definer || !may_be_mpi(definer->path)) && reaches_mpi(import) ? found : NULL;
}

static void load_wrappers(void)
{
    unsigned count = 0;
    for (unsigned i = 0; i < module_count && count < MOST_LIBRARIES; i++)
        if (may_be_mpi(modules[i].path))
            libraries[count++] = modules[i].path;
    const char *answer = helper_ask(libraries);
    if (*answer == '/' && !(wrappers = dlopen(answer, RTLD_LAZY)))
        answer = dlerror();
    if (!wrappers && *answer)
        profwrap_mpi_unseen(answer);
}

// `only` is an address in the one module to look at, or NULL for them all.
static void attach(const void *only)
{
    module_count = 0;
    dl_iterate_phdr(add_module, NULL);
    for (unsigned i = 0; i < module_count && !has_tried; i++) {
        if ((only && !loaded_file_has(&modules[i], only)) || !calls_mpi(&modules[i]))
            continue;
        has_tried = true;
        only = NULL;
        profwrap_mpi_prepare(load_wrappers);
    }
    for (unsigned i = 0; wrappers && i < module_count; i++)
        if (!only || loaded_file_has(&modules[i], only))
            imports_redirect(&modules[i], wrapper_for, NULL);
}

// The loader runs one constructor at a time, so this needs no lock.
static void attach_if_needed(const void *only)
{
    if (is_busy || (has_tried && !wrappers) || !dl_iterate_phdr(find_mpi, NULL))
        return;
    int saved_errno = errno;
    is_busy = true;
    attach(only);
    dlerror();
    is_busy = false;
    errno = saved_errno;
}

__attribute__((constructor)) static void start(void)
{
    has_started = true;
    attach_if_needed(NULL);
}

// Meant for gprof. Every library calls it, if it exists, once it is relocated and before its
// constructors run: the one moment at which a library from dlopen, such as mpi4py's, can be seen.
PROFWRAP_EXPORT void __gmon_start__(void)
{
    if (has_started)
        attach_if_needed(__builtin_return_address(0));
}
