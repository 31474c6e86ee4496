#include "runtime/output/run.h"

#include "format/profile_format.h"
#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/rights.h"
#include "runtime/base/source.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>

Run run = {.rank = -1};

static char start_folder[PATH_MAX], output[PATH_MAX], symbols_name[32];
static char run_name[NAME_MAX + 1], file_name[64];
static char variable_text[RUN_VARIABLE_SIZE], request_path[sizeof RUN_REQUEST_PREFIX + NAME_MAX];
static uint64_t job_hash, pid_space;
static bool may_move_home, is_home, has_marked_output;

// A descriptor that we keep, since the program can no longer reach the file by its path.
typedef struct {
    int fd;
    struct stat status;
} Held;

// The folder is for another user. A folder would lead out of a chroot, so there it is the profile.
static Held held_folder = {.fd = -1}, held_profile = {.fd = -1};

static char scratch[PATH_MAX];

static uint64_t random_number(void)
{
    uint64_t number = process.start_unix_ns * 31 + process.pid;
    system_call(SYS_getrandom, &number, sizeof number, GRND_NONBLOCK);
    return number;
}

// The first process of a run sorts first, so a reader need not open every file to describe the run.
static void name_file(bool is_first)
{
    snprintf(file_name, sizeof file_name, "%s%d-%010" PRIx64 PROFILE_SUFFIX, is_first ? "0" : "",
             process.pid, random_number() >> 24);
}

static bool join_path(char *path, const char *folder, const char *name)
{
    errno = *folder ? ENAMETOOLONG : ENOENT;
    return *folder && snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
}

static void place_run(void)
{
    if (!join_path(run.variable.folder, output, run_name))
        *run.variable.folder = '\0';
    run_variable_print(&run.variable, variable_text);
    snprintf(request_path, sizeof request_path, RUN_REQUEST_PREFIX "%s", run_name);
}

static void begin_own_run(void)
{
    const char *setting = process_setting("PROFWRAP_OUTPUT");
    process_absolute_path(output, setting ? setting : PROFILE_OUTPUT_DIR);
    may_move_home = !setting;
    name_file(true);
    run.flags &= ~ORIGIN_JOINED;
    run.variable.repeat = 0;
    run.variable.start_folder = run_hash(start_folder);
    run.variable.launcher = run_launcher();
    run.variable.output_setting = run_output_setting();
    run_name_new(run_name, process.program, process.start_unix_ns / NS_PER_SECOND, random_number());
    place_run();
}

static void inherit_run(void)
{
    const char *folder = run.variable.folder, *slash = strrchr(folder, '/');
    snprintf(output, sizeof output, "%.*s", (int)(slash - folder), folder);
    snprintf(run_name, sizeof run_name, "%s", slash + 1);
    run.flags |= ORIGIN_JOINED;
    name_file(false);
    place_run();
}

void run_start(void)
{
    if (system_call(SYS_getcwd, start_folder, sizeof start_folder) <= 0)
        *start_folder = '\0';
    if (!run_variable_read(&run.variable)) {
        run.variable.scope = SCOPE_INSTRUMENTED;
        begin_own_run();
    } else if (run.variable.scope != SCOPE_ALL && run_output_setting() &&
               run_output_setting() != run.variable.output_setting) {
        begin_own_run();
    } else {
        inherit_run();
        run_announce();
    }
}

static bool is_writable(const char *path)
{
    return system_call(SYS_faccessat, AT_FDCWD, path, W_OK | X_OK) == 0;
}

void run_set_home(uint64_t hash)
{
    int length = may_move_home ? home_find(hash, start_folder) : 0;
    if (!length || length + sizeof "/" PROFILE_OUTPUT_DIR > sizeof scratch)
        return;
    snprintf(scratch, sizeof scratch, "%.*s/" PROFILE_OUTPUT_DIR, length, start_folder);
    bool is_usable = is_writable(scratch);
    if (!is_usable && errno == ENOENT) {
        scratch[length] = '\0';
        is_usable = is_writable(scratch);
        scratch[length] = '/';
    }
    if (is_usable) {
        memcpy(output, scratch, sizeof output);
        may_move_home = false;
        is_home = true;
        place_run();
    }
}

const char *run_variable_text(void)
{
    return variable_text;
}

const char *run_request_path(void)
{
    return request_path;
}

void run_close_to_children(void)
{
    run.variable.scope = SCOPE_NONE;
    place_run();
}

static bool is_held_file(const Held *held, const struct stat *status)
{
    return status->st_ino == held->status.st_ino && status->st_dev == held->status.st_dev;
}

// The program may have closed the descriptor, and used its number again.
static bool is_still_held(Held *held)
{
    struct stat now;
    if (held->fd >= 0 && (file_status_of(held->fd, &now) != 0 || !is_held_file(held, &now)))
        held->fd = -1;
    return held->fd >= 0;
}

// Moves `fd` high up, where it changes no number that the program gets, yet within select's range.
static void hold(Held *held, int fd)
{
    struct rlimit limit = {0};
    system_call(SYS_prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    long number = (limit.rlim_cur < FD_SETSIZE ? limit.rlim_cur : FD_SETSIZE) - 1;
    if (!is_still_held(held) && file_status_of(fd, &held->status) == 0)
        held->fd = system_call(SYS_fcntl, fd, F_DUPFD_CLOEXEC, number);
    file_close(fd);
}

static void let_go(Held *held)
{
    if (is_still_held(held))
        file_close(held->fd);
    held->fd = -1;
}

static void let_go_if_reachable(Held *held, const char *path)
{
    struct stat status;
    if (held->fd >= 0 && file_status(path, &status) == 0 && is_held_file(held, &status))
        let_go(held);
}

bool run_file_path(char *path, const char *name)
{
    errno = ENOENT;
    if (run.is_in_chroot)
        return false;
    if (is_still_held(&held_folder))
        return snprintf(path, PATH_MAX, "/proc/self/fd/%d/%s", held_folder.fd, name) < PATH_MAX;
    return join_path(path, run.variable.folder, name);
}

bool run_profile_path(char *path)
{
    return run_file_path(path, file_name);
}

// In an output folder that users share, none can write to or should trust another's copies.
static void choose_symbols_folder(void)
{
    struct stat status;
    uid_t user = system_call(getauxval(AT_SECURE) ? SYS_getuid : SYS_geteuid);
    bool is_taken = join_path(scratch, output, PROFILE_SYMBOLS_DIR) &&
                    file_status(scratch, &status) == 0 && status.st_uid != user;
    snprintf(symbols_name, sizeof symbols_name,
             is_taken ? PROFILE_SYMBOLS_DIR "-%u" : PROFILE_SYMBOLS_DIR, user);
}

bool run_symbols_path(char *path, const char *key)
{
    if (run.is_in_chroot)
        return false;
    if (!*symbols_name)
        choose_symbols_folder();
    return join_path(scratch, output, symbols_name) && join_path(path, scratch, key);
}

static bool create_file(const char *path, const char *text)
{
    int fd = rights_create_file(path, O_EXCL, rights_of_program());
    if (fd < 0)
        return false;
    bool is_written = !*text || file_write_at(fd, text, strlen(text), 0) > 0;
    file_close(fd);
    if (!is_written)
        file_remove(path);
    return is_written;
}

// A folder that the user named may hold files that git should see, unless we have made it.
static void make_output_folder(void)
{
    const char *name = strrchr(output, '/');
    bool is_ours = rights_make_folder(output) || (name && !strcmp(name + 1, PROFILE_OUTPUT_DIR));
    if (is_ours && join_path(scratch, output, ".gitignore"))
        create_file(scratch, "*\n");
    if (is_home && join_path(scratch, output, RUN_HOME_MARK))
        create_file(scratch, "");
}

bool run_make_folder(void)
{
    struct stat status;
    may_move_home = false;
    bool exists = run.is_in_chroot || is_still_held(&held_folder) ||
                  file_status(run.variable.folder, &status) == 0;
    if (!exists || (is_home && !has_marked_output))
        make_output_folder();
    has_marked_output = true;
    return exists || rights_make_folder(run.variable.folder) || errno == EEXIST;
}

static bool unfinished_path(char *path)
{
    char name[sizeof file_name + sizeof RUN_UNFINISHED_SUFFIX];
    snprintf(name, sizeof name, "%s" RUN_UNFINISHED_SUFFIX, file_name);
    return run_file_path(path, name);
}

void run_announce(void)
{
    if (run.variable.scope == SCOPE_NONE ||
        (run_make_folder() && unfinished_path(scratch) && create_file(scratch, "")))
        return;
    // Started as another user, say. Its profile is better in a run of its own than lost.
    if (errno == EACCES && run.variable.scope == SCOPE_INSTRUMENTED && run.flags & ORIGIN_JOINED &&
        !(process.flags & PROCESS_FORKED))
        begin_own_run();
}

void run_after_fork(void)
{
    pid_space = 0;
    let_go(&held_profile);
    name_file(false);
    run_announce();
}

void run_withdraw(void)
{
    if (unfinished_path(scratch))
        file_remove(scratch);
}

static bool take_file(const char *run_folder_name, const char *name)
{
    static char folder[PATH_MAX];
    make_output_folder();
    if (!join_path(folder, output, run_folder_name))
        return true;
    rights_make_folder(folder);
    return !join_path(scratch, folder, name) || create_file(scratch, "") || errno != EEXIST;
}

bool run_join(const char *job, int rank, int ranks, bool is_exclusive)
{
    bool is_within = run.flags & ORIGIN_JOINED &&
                     (ranks == 1 || !run_launcher() || run_launcher() != run.variable.launcher);
    char new_run[sizeof run_name], new_file[sizeof file_name];
    snprintf(new_run, sizeof new_run, is_within ? "%s" : "job-%s", is_within ? run_name : job);
    run_make_name_plain(new_run);
    if (!is_exclusive)
        memcpy(new_file, file_name, sizeof new_file);
    else if (is_within)
        snprintf(new_file, sizeof new_file, "%" PRIx64 "-%u-rank-%d" PROFILE_SUFFIX, run_hash(job),
                 (unsigned)run.variable.repeat, rank);
    else
        snprintf(new_file, sizeof new_file, "rank-%d" PROFILE_SUFFIX, rank);

    bool changes_run = strcmp(new_run, run_name) != 0;
    if (changes_run || strcmp(new_file, file_name) != 0) {
        if (is_exclusive && !take_file(new_run, new_file))
            return false;
        run_withdraw();
        if (run_profile_path(scratch))
            file_remove(scratch);
    }
    if (changes_run) {
        folder_remove(run.variable.folder);
        run.flags &= ~ORIGIN_JOINED;
        run.variable.repeat = 0;
    }
    memcpy(run_name, new_run, sizeof run_name);
    memcpy(file_name, new_file, sizeof file_name);
    job_hash = run_hash(job);
    run.rank = rank;
    run.ranks = ranks;
    place_run();
    return true;
}

void run_hand_over(uid_t user)
{
    int fd =
        run.is_in_chroot ? -1 : file_open(run.variable.folder, O_PATH | O_DIRECTORY | O_NOFOLLOW);
    if (fd >= 0) {
        system_call(SYS_fchownat, fd, "", user, -1, AT_EMPTY_PATH);
        hold(&held_folder, fd);
    }
}

void run_keep_access(void)
{
    let_go_if_reachable(&held_folder, run.variable.folder);
}

void run_before_chroot(void)
{
    int fd = run_profile_path(scratch) ? file_open(scratch, O_WRONLY | O_NOFOLLOW) : -1;
    let_go(&held_folder);
    if (fd >= 0)
        hold(&held_profile, fd);
}

void run_after_chroot(void)
{
    if (run_profile_path(scratch))
        let_go_if_reachable(&held_profile, scratch);
    if (held_profile.fd >= 0) {
        run.is_in_chroot = true;
        run_close_to_children();
    }
}

int run_held_profile(void)
{
    return is_still_held(&held_profile) ? held_profile.fd : -1;
}

void run_note_child(void)
{
    if (run.is_in_chroot)
        run.flags |= ORIGIN_LOST_CHILD;
}

static uint64_t find_pid_space(void)
{
    char boot[64];
    struct stat space = {0};
    file_read_start(RUN_BOOT_ID_PATH, boot, sizeof boot);
    file_status(RUN_PID_SPACE_PATH, &space);
    return run_hash(boot) + space.st_ino;
}

static void write_origin(Output *file)
{
    pid_space = pid_space ? pid_space : find_pid_space();
    ProfileOrigin origin = {job_hash, run.variable.start_folder, pid_space, run.variable.repeat,
                            run.flags};
    output_begin_chunk(file, CHUNK_ORIGIN, sizeof origin);
    output_write(file, &origin, sizeof origin);
    output_end_chunk(file);
}

SOURCE(run, .write = write_origin);
