// The ways out of a program that run no destructors, and the ways to start another.
#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/rights.h"
#include "runtime/lifecycle/environment.h"
#include "runtime/output/run.h"
#include "runtime/output/writer.h"

#include <alloca.h>
#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#define INTERPOSE_EXIT(name)                                                                       \
    INTERPOSE_VITAL(void, name, (int status))                                                      \
    {                                                                                              \
        writer_finish(ENDING_EXIT, 0);                                                             \
        REAL(name)(status);                                                                        \
    }

INTERPOSE_EXIT(_exit)
INTERPOSE_EXIT(_Exit)

// The parent ends inside libc.
INTERPOSE_VITAL(int, daemon, (int keeps_folder, int keeps_files))
{
    writer_save(ENDING_EXIT, 0);
    return REAL(daemon)(keeps_folder, keeps_files);
}

// prof-run looks afterwards for programs in this list that it could not enter.
__attribute__((noinline)) static void list_started(const char *program, bool is_searched)
{
    int saved_errno = errno;
    char text[PATH_MAX];
    int fd = run_file_path(text, RUN_STARTED_FILE)
                 ? rights_create_file(text, O_APPEND, rights_of_program())
                 : -1;
    if (fd >= 0) {
        if (is_searched && !strchr(program, '/'))
            snprintf(text, sizeof text, "%s", program);
        else
            process_absolute_path(text, program);
        system_call(SYS_write, fd, text, strlen(text) + 1);
        file_close(fd);
    }
    errno = saved_errno;
}

// Gives the environment for a program that is about to be started.
#define BEFORE_START(program, is_searched, given)                                                  \
    ({                                                                                             \
        if (run.variable.scope == SCOPE_ALL && (program))                                          \
            list_started(program, is_searched);                                                    \
        size_t size = environment_room(given);                                                     \
        size ? environment_complete(given, alloca(size)) : (given);                                \
    })

// If the call fails, recording goes on and a later profile replaces this one.
static void before_exec(void)
{
    run_note_child();
    writer_save(ENDING_EXEC, 0);
}

INTERPOSE_VITAL(int, execve, (const char *path, char *const *words, char *const *entries))
{
    before_exec();
    return REAL(execve)(path, words, BEFORE_START(path, false, entries));
}

INTERPOSE_VITAL(int, execvpe, (const char *name, char *const *words, char *const *entries))
{
    before_exec();
    return REAL(execvpe)(name, words, BEFORE_START(name, true, entries));
}

INTERPOSE_VITAL(int, fexecve, (int fd, char *const *words, char *const *entries))
{
    const char *no_name = NULL;
    before_exec();
    return REAL(fexecve)(fd, words, BEFORE_START(no_name, false, entries));
}

#if __GLIBC_PREREQ(2, 34)
INTERPOSE_VITAL(int, execveat,
                (int folder, const char *path, char *const *words, char *const *entries, int flags))
{
    const char *known_path = path && (folder == AT_FDCWD || *path == '/') ? path : NULL;
    before_exec();
    return REAL(execveat)(folder, path, words, BEFORE_START(known_path, false, entries), flags);
}
#endif

INTERPOSE_VITAL(int, execv, (const char *path, char *const *words))
{
    return interposed_execve(path, words, environ);
}

INTERPOSE_VITAL(int, execvp, (const char *name, char *const *words))
{
    return interposed_execvpe(name, words, environ);
}

typedef enum { LIST_PLAIN, LIST_SEARCHED, LIST_WITH_ENVIRONMENT } ListForm;

static int exec_list(ListForm form, const char *path, const char *first, va_list args)
{
    va_list again;
    va_copy(again, args);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(again, const char *))
        count++;
    va_end(again);
    char **words = alloca(count * sizeof *words);
    words[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        words[i] = va_arg(args, char *);
    char **entries = form == LIST_WITH_ENVIRONMENT ? va_arg(args, char **) : environ;
    return (form == LIST_SEARCHED ? interposed_execvpe : interposed_execve)(path, words, entries);
}

#define INTERPOSE_EXEC_LIST(name, form)                                                            \
    INTERPOSE_VITAL(int, name, (const char *path, const char *first, ...))                         \
    {                                                                                              \
        va_list args;                                                                              \
        va_start(args, first);                                                                     \
        int result = exec_list(form, path, first, args);                                           \
        va_end(args);                                                                              \
        return result;                                                                             \
    }

INTERPOSE_EXEC_LIST(execl, LIST_PLAIN)
INTERPOSE_EXEC_LIST(execlp, LIST_SEARCHED)
INTERPOSE_EXEC_LIST(execle, LIST_WITH_ENVIRONMENT)

#define INTERPOSE_SPAWN(name, is_searched)                                                         \
    INTERPOSE_VITAL(int, name,                                                                     \
                    (pid_t * child, const char *path, const void *actions, const void *attributes, \
                     char *const *words, char *const *entries))                                    \
    {                                                                                              \
        run_note_child();                                                                          \
        return REAL(name)(child, path, actions, attributes, words,                                 \
                          BEFORE_START(path, is_searched, entries));                               \
    }

INTERPOSE_SPAWN(posix_spawn, false)
INTERPOSE_SPAWN(posix_spawnp, true)
