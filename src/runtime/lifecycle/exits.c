// The ways out of a program that run no destructors, _exit and exec, and out of our reach.
#include "runtime/base/interpose.h"
#include "runtime/base/system_call.h"
#include "runtime/output/writer.h"

#include <alloca.h>
#include <stdarg.h>
#include <unistd.h>

// Not through REAL, whose look-up is unsafe in the signal handlers that call this.
static _Noreturn void exit_now(int status)
{
    writer_finish(ENDING_EXIT, 0);
    for (;;)
        system_call(SYS_exit_group, status);
}

INTERPOSE(void, _exit, (int status))
{
    exit_now(status);
}

INTERPOSE(void, _Exit, (int status))
{
    exit_now(status);
}

// The parent ends inside libc.
INTERPOSE(int, daemon, (int keeps_folder, int keeps_files))
{
    writer_save(ENDING_EXIT, 0);
    return REAL(daemon)(keeps_folder, keeps_files);
}

// Afterwards the output folder's path leads into the new root, and our files cannot be read.
INTERPOSE(int, chroot, (const char *path))
{
    writer_save(ENDING_PARTIAL, 0);
    return REAL(chroot)(path);
}

// If the call fails, recording goes on and a later profile replaces this one.
#define INTERPOSE_EXEC(name, parameters, arguments)                                                \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        writer_save(ENDING_EXEC, 0);                                                               \
        return REAL(name) arguments;                                                               \
    }

INTERPOSE_EXEC(execv, (const char *path, char *const *words), (path, words))
INTERPOSE_EXEC(execvp, (const char *path, char *const *words), (path, words))
INTERPOSE_EXEC(execve, (const char *path, char *const *words, char *const *env), (path, words, env))
INTERPOSE_EXEC(execvpe, (const char *path, char *const *words, char *const *env),
               (path, words, env))
INTERPOSE_EXEC(fexecve, (int fd, char *const *words, char *const *env), (fd, words, env))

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
    writer_save(ENDING_EXEC, 0);
    if (form == LIST_WITH_ENVIRONMENT)
        return REAL(execve)(path, words, va_arg(args, char **));
    return form == LIST_SEARCHED ? REAL(execvp)(path, words) : REAL(execv)(path, words);
}

#define INTERPOSE_EXEC_LIST(name, form)                                                            \
    INTERPOSE(int, name, (const char *path, const char *first, ...))                               \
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
