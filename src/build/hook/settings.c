// Keeps interception alive through `env -i` or a replaced LD_PRELOAD.
#include <errno.h>
#include <string.h>

#include "build/hook/hook.h"

enum { MAX_SAVED = 16 };

// The strings are those that the kernel laid out, which outlive any change of the environment.
static char *saved[MAX_SAVED + 1];

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// `name` may go on with "=VALUE".
static const char *find_value(char *const *environment, const char *name)
{
    size_t length = strcspn(name, "=");
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

const char *settings_get(const char *name)
{
    const char *value = find_value(saved, name);
    return value && *value ? value : NULL;
}

bool settings_inside_compiler(char *const *environment)
{
    return find_value(environment, WRAP_INSIDE);
}

static const char *find_list(char *const *environment, const char *name)
{
    const char *list = find_value(environment, name);
    return list ? list : "";
}

static char *join(char *buffer, const char *start, const char *first, const char *second)
{
    stpcpy(stpcpy(stpcpy(stpcpy(buffer, start), first), *first && *second ? ":" : ""), second);
    return buffer;
}

int settings_restore(char *const *environment, int (*use)(char *const *environment, void *data),
                     void *data)
{
    // A build inside the build may bring a hook of its own.
    const char *hook = find_value(environment, WRAP_HOOK);
    hook = hook ? hook : settings_get(WRAP_HOOK);
    if (!hook || settings_inside_compiler(environment))
        return use(environment, data);
    const char *preload = find_list(environment, "LD_PRELOAD");
    const char *asan = find_list(environment, "ASAN_OPTIONS");
    bool lost_hook = !strstr(preload, hook), lost_asan = !strstr(asan, WRAP_ASAN_OPTION);
    char new_preload[sizeof "LD_PRELOAD=:" + strlen(preload) + strlen(hook)];
    char new_asan[sizeof "ASAN_OPTIONS=:" WRAP_ASAN_OPTION + strlen(asan)];

    size_t count = 0;
    while (environment && environment[count])
        count++;
    char *restored[count + MAX_SAVED + 3], **end = restored;
    for (size_t i = 0; i < count; i++)
        if (!(lost_hook && starts_with(environment[i], "LD_PRELOAD=")) &&
            !(lost_asan && starts_with(environment[i], "ASAN_OPTIONS=")))
            *end++ = environment[i];
    char **added = end;
    for (char **setting = saved; *setting; setting++)
        if (!find_value(environment, *setting))
            *end++ = *setting;
    if (lost_hook)
        *end++ = join(new_preload, "LD_PRELOAD=", preload, hook);
    if (lost_asan)
        *end++ = join(new_asan, "ASAN_OPTIONS=", WRAP_ASAN_OPTION, asan);
    *end = NULL;
    return use(end == added ? environment : restored, data);
}

// glibc gives constructors the arguments of main.
__attribute__((constructor)) static void start(int argc, char **argv, char **environment)
{
    int saved_errno = errno;
    size_t count = 0;
    for (char **entry = environment; entry && *entry && count < MAX_SAVED; entry++)
        if (starts_with(*entry, WRAP_PREFIX) || starts_with(*entry, WRAP_BUILD "=") ||
            strcmp(*entry, WRAP_BLOCK_OFF) == 0)
            saved[count++] = *entry;
    if (argc > 0) {
        exec_start(argv, environment);
        times_start();
        recipes_start(argc, argv);
    }
    errno = saved_errno;
}
