#include "makefile/probe/dry_run.h"

#include <errno.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "build/environment.h"
#include "common/error.h"
#include "common/files.h"
#include "common/paths.h"
#include "makefile/probe/dry_guard.h"

#ifdef __x86_64__
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

// Programs can do without the system calls from here on, some of which change files: libc falls
// back on older ones.
enum { FIRST_RECENT_CALL = 424 };

#define LOAD(offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define LOAD_FIELD(name) LOAD(offsetof(struct seccomp_data, name))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
// Skips this many instructions unless the test holds.
#define IF(test, value, skipped) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, skipped)
#define EMIT(filter, ...)                                                                          \
    g_array_append_vals(filter, (struct sock_filter[]){__VA_ARGS__},                               \
                        G_N_ELEMENTS(((struct sock_filter[]){__VA_ARGS__})))

// An array of struct sock_filter.
static GArray *filter_new(void)
{
    static const int refused[] = {SYS_socket, SYS_mount,  SYS_umount2,
                                  SYS_reboot, SYS_swapon, SYS_swapoff};
    GArray *filter = g_array_new(false, false, sizeof(struct sock_filter));
    EMIT(filter, LOAD_FIELD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, OWN_ARCHITECTURE, 1, 0),
         RETURN(SECCOMP_RET_KILL_PROCESS));
    EMIT(filter, LOAD_FIELD(args[5]), IF(BPF_JEQ, DRY_PERMIT, 1), RETURN(SECCOMP_RET_ALLOW));
    EMIT(filter, LOAD_FIELD(nr), IF(BPF_JGE, FIRST_RECENT_CALL, 1),
         RETURN(SECCOMP_RET_ERRNO | ENOSYS));
    for (size_t i = 0; i < G_N_ELEMENTS(changing_calls); i++) {
        const ChangingCall *call = &changing_calls[i];
        if (call->open_flags)
            EMIT(filter, IF(BPF_JEQ, call->number, 4),
                 LOAD(offsetof(struct seccomp_data, args) + (call->open_flags - 1) * sizeof(__u64)),
                 IF(BPF_JSET, DRY_WRITING_FLAGS, 1), RETURN(SECCOMP_RET_TRAP),
                 RETURN(SECCOMP_RET_ALLOW));
        else
            EMIT(filter, IF(BPF_JEQ, call->number, 1), RETURN(SECCOMP_RET_TRAP));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        EMIT(filter, IF(BPF_JEQ, refused[i], 1), RETURN(SECCOMP_RET_ERRNO | EPERM));
    EMIT(filter, IF(BPF_JEQ, SYS_kill, 1), RETURN(SECCOMP_RET_TRAP), RETURN(SECCOMP_RET_ALLOW));
    return filter;
}

// Runs in the child, just before it becomes make.
static void enter_filter(void *data)
{
    const GArray *filter = data;
    struct sock_fprog program = {filter->len, (struct sock_filter *)filter->data};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    // SIGSYS dumps core. A limit of one byte stops that, also where dumps go to a pipe.
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program, 0, 0) == 0)
        return;
    dprintf(STDERR_FILENO, "make was not started: this system has no seccomp filters to guard it");
    _exit(EXIT_FAILURE);
}

// The guard's path as LD_PRELOAD can hold it: with no space or colon.
static char *guard_path(const char *scratch, GError **error)
{
    g_autofree char *installed = paths_private(DRY_GUARD_LIBRARY);
    if (access(installed, R_OK) != 0) {
        error_set_errno(error, "profwrap is not completely installed: %s", installed);
        return NULL;
    }
    if (!strpbrk(installed, " :"))
        return g_steal_pointer(&installed);
    g_autofree char *link = g_build_filename(scratch, DRY_GUARD_LIBRARY, NULL);
    if (!strpbrk(link, " :") && symlink(installed, link) == 0)
        return g_steal_pointer(&link);
    error_set(error, "%s has a space or colon in its path; set TMPDIR to a folder that has none",
              installed);
    return NULL;
}

static char **prepend(char **env, const char *name, const char *value)
{
    g_autofree char *both = g_strjoin(":", value, g_environ_getenv(env, name), NULL);
    return g_environ_setenv(env, name, both, true);
}

static char **guarded_environment(const char *scratch, const char *guard, char *const *extra_env)
{
    char **env = environment_merge(g_get_environ(), extra_env,
                                   extra_env ? g_strv_length((GStrv)extra_env) : 0);
    g_autofree char *cache = g_build_filename(g_get_user_cache_dir(), PACKAGE_NAME, NULL);
    g_autofree char *real_cache = realpath(cache, NULL);
    env = g_environ_setenv(env, DRY_CACHE_VARIABLE, real_cache ? real_cache : scratch, true);
    env = g_environ_setenv(env, DRY_SCRATCH_VARIABLE, scratch, true);
    env = g_environ_unsetenv(env, "MAKELEVEL");
    env = g_environ_setenv(env, "TMPDIR", scratch, true);
    env = g_environ_setenv(env, "LANGUAGE", "C", true);
    env = g_environ_setenv(env, "CCACHE_DISABLE", "1", true);
    env = prepend(env, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return prepend(env, "LD_PRELOAD", guard);
}

// Closes the file.
static char *take_text(int fd)
{
    g_autoptr(GMappedFile) file = fd < 0 ? NULL : g_mapped_file_new_from_fd(fd, false, NULL);
    size_t length = file ? g_mapped_file_get_length(file) : 0;
    char *text = g_strndup(length ? g_mapped_file_get_contents(file) : "", length);
    if (fd >= 0)
        close(fd);
    return text;
}

// Make writes line by line: through a pipe, each would cost a switch of processes.
static bool capture(char *const *argv, char **env, DryRun *run, GError **error)
{
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
    g_autoptr(GArray) filter = filter_new();
    GPid child = 0;
    bool started = ((out >= 0 && err >= 0) || error_set_errno(error, "cannot run %s", argv[0])) &&
                   g_spawn_async_with_fds(NULL, (char **)argv, env,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                          enter_filter, filter, &child, -1, out, err, error);
    int status = 0;
    run->succeeded = started && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) > 0 && status == 0;
    run->out = take_text(out);
    run->err = take_text(err);
    return started;
}

static bool write_stand_ins(GHashTable *stand_ins, const char *scratch, GError **error)
{
    GHashTableIter next;
    g_hash_table_iter_init(&next, stand_ins);
    for (void *path, *text; g_hash_table_iter_next(&next, &path, &text);) {
        struct stat status;
        if (stat(path, &status) != 0)
            return error_set_errno(error, "cannot read %s", (char *)path);
        g_autofree char *copy = g_strdup_printf(DRY_STAND_IN, scratch, (uintmax_t)status.st_dev,
                                                (uintmax_t)status.st_ino);
        if (!g_file_set_contents_full(copy, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
            return false;
    }
    return true;
}

bool dry_run(char *const *argv, char *const *extra_env, GHashTable *stand_ins, DryRun *run,
             GError **error)
{
    *run = (DryRun){0};
    g_autoptr(ScratchDir) made = scratch_dir_new(error);
    if (!made || (stand_ins && !write_stand_ins(stand_ins, made, error)))
        return false;
    g_autofree char *scratch = realpath(made, NULL);
    g_autofree char *guard = guard_path(scratch, error);
    g_auto(GStrv) env = guard ? guarded_environment(scratch, guard, extra_env) : NULL;
    return env && capture(argv, env, run, error);
}

void dry_run_clear(DryRun *run)
{
    g_clear_pointer(&run->out, g_free);
    g_clear_pointer(&run->err, g_free);
}
