#include "makefile/apply/transaction.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "common/cli.h"
#include "common/error.h"

#define PENDING ".profwrap-pending"
#define COMMITTED ".profwrap-committed"
#define JOURNAL_HEADER "profwrap journal 1"
#define ABSENT "absent"
#define ACCESS_LIST "system.posix_acl_access"

// A line of the journal: "write|delete CHECKSUM-BEFORE PATH", with the path escaped as in C.
typedef struct {
    bool deletes;
    char *checksum, *path;
} JournalEntry;

static char *staged_path(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    return g_strdup_printf("%.*s.%s.profwrap-new", (int)(name - path), path, name);
}

static char *checksum(const char *content)
{
    return content ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1)
                   : g_strdup(ABSENT);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || errno != ENOENT;
}

static bool has_checksum(const char *path, const char *wanted, bool *has, GError **error)
{
    g_autofree char *content = NULL;
    if (exists(path) && !g_file_get_contents(path, &content, NULL, error))
        return false;
    g_autofree char *actual = checksum(content);
    *has = g_str_equal(actual, wanted);
    return true;
}

static void sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

static bool copy_attributes(const FileChange *change, int fd)
{
    struct stat status;
    if (stat(change->like, &status) != 0 ||
        (change->keeps_time &&
         futimens(fd, (struct timespec[]){status.st_atim, status.st_mtim}) != 0))
        return false;
    // Only root can give a file away, but a colleague can keep its group.
    if (fchown(fd, status.st_uid, status.st_gid) != 0 && fchown(fd, -1, status.st_gid) != 0 &&
        errno != EPERM && errno != EINVAL)
        return false;
    char list[4096];
    ssize_t length = getxattr(change->like, ACCESS_LIST, list, sizeof list);
    return (length <= 0 || fsetxattr(fd, ACCESS_LIST, list, length, 0) == 0) &&
           fchmod(fd, status.st_mode & ALLPERMS) == 0;
}

// Leaves the cause of a failure in errno.
static bool write_new(const char *path, const char *content, const FileChange *change)
{
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        return false;
    bool written = fputs(content, file) != EOF && fflush(file) == 0 &&
                   (!change || copy_attributes(change, fd)) && fsync(fd) == 0;
    int cause = errno;
    if (fclose(file) != 0 && written)
        return false;
    errno = cause;
    return written;
}

static void entry_clear(void *entry)
{
    g_free(((JournalEntry *)entry)->checksum);
    g_free(((JournalEntry *)entry)->path);
}

// A pending journal may be cut off anywhere; its unfinished line is left out.
static GArray *read_journal(const char *journal, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(journal, &text, NULL, error))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (lines[0] && lines[1] && !g_str_equal(lines[0], JOURNAL_HEADER)) {
        error_set(error, "%s is damaged or from a later profwrap; use that version or delete it",
                  journal);
        return NULL;
    }
    GArray *entries = g_array_new(false, false, sizeof(JournalEntry));
    g_array_set_clear_func(entries, entry_clear);
    for (guint i = 1; i + 1 < g_strv_length(lines); i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], " ", 3);
        if (g_strv_length(fields) < 3 || fields[2][0] != '/')
            continue;
        JournalEntry entry = {g_str_equal(fields[0], "delete"), g_strdup(fields[1]),
                              g_strcompress(fields[2])};
        g_array_append_val(entries, entry);
    }
    return entries;
}

static bool carry_out(const JournalEntry *entry, const char *staged, GError **error)
{
    if (!exists(entry->deletes ? entry->path : staged))
        return true; // done already
    bool unchanged = false;
    if (!has_checksum(entry->path, entry->checksum, &unchanged, error))
        return false;
    if (!unchanged) {
        cli_say("%s was edited meanwhile, and is left as it is", entry->path);
        return true;
    }
    if ((entry->deletes ? unlink(entry->path) : rename(staged, entry->path)) != 0)
        return error_set_errno(error, "cannot change %s", entry->path);
    sync_folder_of(entry->path);
    return true;
}

// Carries out a journal if it is committed, and clears up after it in any case.
static bool settle(const char *journal, bool committed, GError **error)
{
    g_autoptr(GArray) entries = read_journal(journal, error);
    if (!entries)
        return false;
    for (guint i = 0; i < entries->len; i++) {
        const JournalEntry *entry = &g_array_index(entries, JournalEntry, i);
        g_autofree char *staged = staged_path(entry->path);
        if (committed && !carry_out(entry, staged, error))
            return false;
        unlink(staged);
    }
    return unlink(journal) == 0 || error_set_errno(error, "cannot remove %s", journal);
}

static bool recover(const char *folder, const char *name, GError **error)
{
    g_autofree char *journal = g_build_filename(folder, name, NULL);
    struct stat status;
    if (lstat(journal, &status) != 0)
        return true;
    if (status.st_uid != geteuid() || !S_ISREG(status.st_mode))
        return error_set(error, "%s is from another user's prof-adapt; let them run it again",
                         journal);
    bool committed = g_str_equal(name, COMMITTED);
    if (committed)
        cli_say("finishing the change that an earlier call began");
    return settle(journal, committed, error);
}

bool transaction_begin(const char *folder, GError **error)
{
    // The lock is on the folder, so that it leaves no file. Where the file system has no such
    // locks, comparing contents before each change still prevents a lost edit.
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        cli_say("waiting for another prof-adapt in %s", folder);
        flock(lock, LOCK_EX);
    }
    return recover(folder, COMMITTED, error) && recover(folder, PENDING, error);
}

static bool check_changeable(const FileChange *change, const char *before, GError **error)
{
    bool unchanged = false;
    if (!has_checksum(change->path, before, &unchanged, error))
        return false;
    if (!unchanged)
        return error_set(error, "%s was edited meanwhile; run prof-adapt again", change->path);
    // Renaming would get past the file's mode.
    if (change->before && change->after && access(change->path, W_OK) != 0)
        return error_set(error, "%s is read-only; make it writable, or use prof-wrap",
                         change->path);
    return true;
}

static char *describe(const GPtrArray *changes, GError **error)
{
    g_autoptr(GString) journal = g_string_new(JOURNAL_HEADER "\n");
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = changes->pdata[i];
        g_autofree char *before = checksum(change->before);
        g_autofree char *path = g_strescape(change->path, NULL);
        if (!check_changeable(change, before, error))
            return NULL;
        g_string_append_printf(journal, "%s %s %s\n", change->after ? "write" : "delete", before,
                               path);
    }
    return g_strdup(journal->str);
}

static bool prepare(const char *pending, const GPtrArray *changes, GError **error)
{
    g_autofree char *journal = describe(changes, error);
    if (!journal)
        return false;
    if (!write_new(pending, journal, NULL))
        return error_set_errno(error, "cannot write %s", pending);
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = changes->pdata[i];
        g_autofree char *staged = staged_path(change->path);
        if (change->after && !write_new(staged, change->after, change))
            return error_set_errno(error, "cannot write %s", change->path);
    }
    return true;
}

static bool commit(const char *folder, const GPtrArray *changes, GError **error)
{
    g_autofree char *pending = g_build_filename(folder, PENDING, NULL);
    g_autofree char *committed = g_build_filename(folder, COMMITTED, NULL);
    if (!prepare(pending, changes, error) ||
        (rename(pending, committed) != 0 &&
         !error_set_errno(error, "cannot write %s", committed))) {
        settle(pending, false, NULL);
        g_prefix_error(error, "nothing was changed: ");
        return false;
    }
    sync_folder_of(committed);
    if (settle(committed, true, error))
        return true;
    g_prefix_error(error, "the next prof-adapt here will finish the change: ");
    return false;
}

bool transaction_commit(const char *folder, const GPtrArray *changes, GError **error)
{
    // Ctrl-C waits.
    sigset_t all, previous;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &previous);
    bool done = commit(folder, changes, error);
    sigprocmask(SIG_SETMASK, &previous, NULL);
    return done;
}
