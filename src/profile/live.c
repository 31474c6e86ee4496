#include "profile/live.h"

#include "profile/record.h"
#include "profile/runs.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_WAIT_US = 1000000, POLL_US = 10000, FIRST_FILES = 2000 };

// The files that such processes have left.
static GPtrArray *unwritten_marks(const char *run_dir)
{
    GPtrArray *marks = runs_entries(run_dir, PROFILE_SUFFIX RUN_UNFINISHED_SUFFIX, NULL);
    for (unsigned i = marks ? marks->len : 0; i-- > 0;) {
        const char *mark = marks->pdata[i];
        g_autofree char *profile = g_strndup(mark, strlen(mark) - strlen(RUN_UNFINISHED_SUFFIX));
        if (g_file_test(profile, G_FILE_TEST_EXISTS))
            g_ptr_array_remove_index(marks, i);
    }
    return marks ? marks : g_ptr_array_new();
}

GArray *live_unwritten(const char *run_dir)
{
    g_autoptr(GPtrArray) marks = unwritten_marks(run_dir);
    GArray *pids = g_array_new(false, false, sizeof(uint32_t));
    for (unsigned i = 0; i < marks->len; i++) {
        uint32_t pid = g_ascii_strtoull(strrchr(marks->pdata[i], '/') + 1, NULL, 10);
        g_array_append_val(pids, pid);
    }
    return pids;
}

static Life either(Life one, Life other)
{
    return one == LIFE_RUNNING || other == LIFE_ENDED ? one : other;
}

Life live_run_life(const char *run_dir)
{
    g_autoptr(RunRecord) record = run_record_read(run_dir);
    Life life = record && record->pid
                    ? origin_life(record->host, record->pid_space, record->pid, record->end_unix_ns)
                    : LIFE_ENDED;
    g_autoptr(GPtrArray) files = runs_files(run_dir, NULL);
    for (unsigned i = 0; files && i < files->len && life != LIFE_RUNNING; i++)
        life = either(life, origin_life_of_file(files->pdata[i]));
    return life;
}

typedef struct {
    const char *path;
    struct timespec modified;
} Awaited;

static struct timespec modified_at(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status.st_mtim;
}

static bool can_answer(const char *path)
{
    ProfileOrigin origin;
    return origin_life_of_file(path) == LIFE_RUNNING && origin_read(path, &origin) &&
           !(origin.flags & ORIGIN_STEPPED_ASIDE);
}

static bool has_answered(const Awaited *file)
{
    struct timespec now = modified_at(file->path);
    return now.tv_sec != file->modified.tv_sec || now.tv_nsec != file->modified.tv_nsec ||
           !can_answer(file->path);
}

static bool touch(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    bool is_touched = fd >= 0 && futimens(fd, NULL) == 0;
    if (fd >= 0)
        close(fd);
    return is_touched;
}

void live_refresh(const char *run_dir)
{
    g_autoptr(GPtrArray) files = runs_entries(run_dir, PROFILE_SUFFIX, NULL);
    g_autoptr(GArray) awaited = g_array_new(false, false, sizeof(Awaited));
    // A large job is not read twice over just to find that it has ended.
    for (unsigned i = 0; files && i < files->len && (awaited->len || i < FIRST_FILES); i++) {
        Awaited file = {files->pdata[i], modified_at(files->pdata[i])};
        if (can_answer(file.path))
            g_array_append_val(awaited, file);
    }
    g_autofree char *whole = g_canonicalize_filename(run_dir, NULL);
    g_autofree char *request = g_strconcat(RUN_REQUEST_PREFIX, strrchr(whole, '/') + 1, NULL);
    if (!awaited->len || !touch(request))
        return;
    for (gint64 end = g_get_monotonic_time() + LONGEST_WAIT_US;
         awaited->len && g_get_monotonic_time() < end;) {
        if (has_answered(&g_array_index(awaited, Awaited, awaited->len - 1)))
            g_array_set_size(awaited, awaited->len - 1);
        else
            g_usleep(POLL_US);
    }
    unlink(request);
}
