#include "runtime/lifecycle/environment.h"

#include "runtime/base/arena.h"
#include "runtime/base/process.h"
#include "runtime/base/system_call.h"
#include "runtime/output/run.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#define PRELOAD "LD_PRELOAD="

// The entries at the front of LD_PRELOAD that prof-run put there.
static char our_libraries[4 * PATH_MAX], first_library[PATH_MAX];

static void note_libraries(const char *list)
{
    size_t length = 0;
    for (const char *entry = list; entry && *entry;) {
        const char *end = strchrnul(entry, ':'), *name = strstr(entry, "/libprofwrap");
        if (!name || name > end)
            break;
        length = end - list;
        entry = end + (*end == ':');
    }
    if (length && length < sizeof our_libraries) {
        memcpy(our_libraries, list, length);
        snprintf(first_library, sizeof first_library, "%.*s", (int)strcspn(list, ":"), list);
    }
}

// The index of the entry that starts with `prefix`, or of the NULL at the end.
static size_t find(char *const *entries, const char *prefix)
{
    size_t i = 0;
    while (entries && entries[i] && (!prefix || strncmp(entries[i], prefix, strlen(prefix)) != 0))
        i++;
    return i;
}

static const char *value_in(char *const *entries, const char *prefix)
{
    const char *entry = entries ? entries[find(entries, prefix)] : NULL;
    return entry ? entry + strlen(prefix) : NULL;
}

static void put(char **entries, const char *prefix, const char *entry)
{
    size_t i = find(entries, prefix);
    if (!entries[i])
        entries[i + 1] = NULL;
    entries[i] = (char *)entry;
}

static size_t list_size(char *const *entries)
{
    enum { MOST_ADDED = 2 };
    return (find(entries, NULL) + MOST_ADDED + 1) * sizeof *entries;
}

static char **copy(char *const *entries, char **room)
{
    size_t count = find(entries, NULL);
    for (size_t i = 0; i < count; i++)
        room[i] = entries[i];
    room[count] = NULL;
    return room;
}

// A program that sets its title may overwrite all from argv[0] to the end of the last variable,
// taking them to lie together on the stack. Ours does not lie there.
static void move_from_end(char **entries, const char *entry)
{
    size_t count = find(entries, NULL);
    if (entries[count - 1] == entry) {
        entries[count - 1] = entries[count - 2];
        __atomic_store_n(&entries[count - 2], (char *)entry, __ATOMIC_RELEASE);
    }
}

// setenv would call malloc, and free a list that another thread may be reading.
void environment_export(void)
{
    if (run.variable.scope == SCOPE_ALL)
        note_libraries(getenv("LD_PRELOAD"));
    char **entries = environ;
    bool is_inherited = value_in(entries, RUN_VARIABLE "=");
    // With no other variable, ours would have to be the last.
    if (find(entries, NULL) == (is_inherited ? 1 : 0))
        return;
    if (!is_inherited) {
        void *room = pages_map(list_size(entries));
        entries = room ? copy(entries, room) : NULL;
    }
    if (entries && !getauxval(AT_SECURE)) {
        put(entries, RUN_VARIABLE "=", run_variable_text());
        move_from_end(entries, run_variable_text());
        __atomic_store_n(&environ, entries, __ATOMIC_RELEASE);
    }
}

// A program may set another value, to start a run of its own; but a filter binds all below it.
static bool lacks_variable(char *const *given)
{
    return !value_in(given, RUN_VARIABLE "=") || run.variable.scope == SCOPE_NONE;
}

// The loader would complain of a library that it cannot read, as after chroot or setuid.
static bool can_preload(void)
{
    int saved_errno = errno;
    bool can = run.variable.scope == SCOPE_ALL &&
               system_call(SYS_faccessat, AT_FDCWD, first_library, R_OK) == 0;
    errno = saved_errno;
    return can;
}

static bool has_libraries(const char *list)
{
    return list && strstr(list, our_libraries);
}

static bool has_wrong_libraries(char *const *given)
{
    return *our_libraries && has_libraries(value_in(given, PRELOAD)) != can_preload();
}

static size_t preload_size(char *const *given)
{
    const char *list = value_in(given, PRELOAD);
    return sizeof PRELOAD ":" + strlen(our_libraries) + (list ? strlen(list) : 0);
}

size_t environment_room(char *const *given)
{
    if (!process.pid || getauxval(AT_SECURE) ||
        !(lacks_variable(given) || has_wrong_libraries(given)))
        return 0;
    return list_size(given) + preload_size(given);
}

char **environment_complete(char *const *given, void *room)
{
    char **entries = copy(given, room);
    if (lacks_variable(given))
        put(entries, RUN_VARIABLE "=", run_variable_text());
    if (has_wrong_libraries(given)) {
        const char *list = value_in(given, PRELOAD);
        char *entry = (char *)room + list_size(given);
        if (has_libraries(list)) {
            const char *ours = strstr(list, our_libraries);
            snprintf(entry, preload_size(given), PRELOAD "%.*s%s", (int)(ours - list), list,
                     ours + strlen(our_libraries));
        } else {
            snprintf(entry, preload_size(given), PRELOAD "%s%s%s", our_libraries, list ? ":" : "",
                     list ? list : "");
        }
        put(entries, PRELOAD, entry);
    }
    return entries;
}
