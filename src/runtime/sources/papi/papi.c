#include "runtime/sources/papi/papi.h"

#include <dlfcn.h>
#include <locale.h>
#include <stddef.h>
#include <stdio.h>

#ifdef RUNTIME_STATIC

const char *papi_load(Papi *papi)
{
    papi->library = NULL;
    return "a static program cannot load PAPI; link it without -static";
}

#else

enum { OLDEST_MAJOR = 5, NEWEST_MAJOR = 15, NEWEST_MINOR = 9, PAPI_EINVAL = -1 };

static char problem[256];

static void *open_library(void)
{
    // A program that uses PAPI itself must find it untouched: a thread can run only one event set
    // per component, and PAPI_shutdown ends them all. So we take a copy of our own.
    Dl_info in_program;
    if (dladdr(dlsym(RTLD_DEFAULT, "PAPI_library_init"), &in_program)) {
        void *copy = dlmopen(LM_ID_NEWLM, in_program.dli_fname, RTLD_NOW);
        if (copy)
            return copy;
    }
    // Without PAPI's development files there is only a name with a version.
    void *library = dlopen("libpapi.so", RTLD_NOW);
    for (int major = NEWEST_MAJOR; !library && major >= OLDEST_MAJOR; major--) {
        for (int minor = NEWEST_MINOR; !library && minor >= -1; minor--) {
            char name[32];
            snprintf(name, sizeof name, minor < 0 ? "libpapi.so.%d" : "libpapi.so.%d.%d", major,
                     minor);
            library = dlopen(name, RTLD_NOW);
        }
    }
    return library;
}

// Returns the name of one that is missing, or NULL.
static const char *find_functions(Papi *papi)
{
#define FUNCTION(name)                                                                             \
    {                                                                                              \
        "PAPI_" #name, (void **)&papi->name                                                        \
    }
    const struct {
        const char *name;
        void **slot;
    } functions[] = {
        FUNCTION(library_init),
        FUNCTION(thread_init),
        FUNCTION(unregister_thread),
        FUNCTION(strerror),
        FUNCTION(event_name_to_code),
        FUNCTION(get_event_component),
        FUNCTION(create_eventset),
        FUNCTION(add_event),
        FUNCTION(start),
        FUNCTION(read),
        FUNCTION(stop),
        FUNCTION(cleanup_eventset),
        FUNCTION(destroy_eventset),
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (!(*functions[i].slot = dlsym(papi->library, functions[i].name)))
            return functions[i].name;
    return NULL;
}

// PAPI accepts only its own version, and will not say which that is until it is initialised.
static int initialise(const Papi *papi)
{
    int result = PAPI_EINVAL;
    for (int major = OLDEST_MAJOR; result == PAPI_EINVAL && major <= NEWEST_MAJOR; major++)
        for (int minor = 0; result == PAPI_EINVAL && minor <= NEWEST_MINOR; minor++)
            result = papi->library_init(major << 24 | minor << 16);
    return result;
}

const char *papi_load(Papi *papi)
{
    papi->library = open_library();
    if (!papi->library)
        return "cannot load libpapi.so; install PAPI, or add its folder to LD_LIBRARY_PATH";
    const char *missing = find_functions(papi);
    if (missing) {
        snprintf(problem, sizeof problem, "libpapi.so has no %s; PAPI %d or later is needed",
                 missing, OLDEST_MAJOR);
        return problem;
    }
    papi->version = initialise(papi);
    if (papi->version > 0)
        return NULL;
    snprintf(problem, sizeof problem, "PAPI does not start: %s", papi->strerror(papi->version));
    return problem;
}

#endif

void papi_enter_thread(const Papi *papi)
{
    // A copy of PAPI has its own libc, whose tables for <ctype.h> are not set up in our threads.
    locale_t (*use_locale)(locale_t) = dlsym(papi->library, "uselocale");
    if (use_locale)
        use_locale(use_locale(NULL));
}

void papi_free_set(const Papi *papi, int set)
{
    papi->cleanup_eventset(set);
    papi->destroy_eventset(&set);
}
