#include "profile/origin.h"

#include "format/run_variable.h"
#include "profile/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define NS_PER_SECOND UINT64_C(1000000000)

// Reads up to `size` bytes of the first chunk of a kind that precedes the threads, and gives how
// many there were.
static size_t read_chunk(const char *path, uint32_t kind, ProfileChunk *chunk, void *data,
                         size_t size)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t length = 0;
    off_t at = sizeof(ProfileHeader);
    while (fd >= 0 && pread(fd, chunk, sizeof *chunk, at) == sizeof *chunk &&
           chunk->kind != CHUNK_THREAD && chunk->kind != CHUNK_END && chunk->size < G_MAXINT) {
        at += sizeof *chunk;
        if (chunk->kind == kind) {
            length = pread(fd, data, MIN(size, chunk->size), at);
            break;
        }
        at += (off_t)(chunk->size + 7) & -8;
    }
    if (fd >= 0)
        close(fd);
    return MAX(length, 0);
}

bool origin_read(const char *path, ProfileOrigin *origin)
{
    ProfileChunk chunk;
    *origin = (ProfileOrigin){0};
    return read_chunk(path, CHUNK_ORIGIN, &chunk, origin, sizeof *origin) > 0;
}

bool origin_ended_in_pipeline(const ProfileOrigin *origin, const ProfileProcess *process)
{
    return process->signal == SIGPIPE && origin->flags & ORIGIN_JOINED;
}

uint64_t origin_pid_space(void)
{
    static uint64_t known;
    if (!known) {
        g_autofree char *boot = NULL;
        struct stat space = {0};
        g_file_get_contents(RUN_BOOT_ID_PATH, &boot, NULL, NULL);
        stat(RUN_PID_SPACE_PATH, &space);
        known = run_hash(boot) + space.st_ino;
    }
    return known;
}

static uint64_t boot_unix_ns(void)
{
    struct timespec up;
    clock_gettime(CLOCK_BOOTTIME, &up);
    return g_get_real_time() * 1000 - (up.tv_sec * NS_PER_SECOND + up.tv_nsec);
}

static Life life_here(uint32_t pid, uint64_t seen_unix_ns)
{
    // The clock may have been set since, so a later start proves little unless it is much later.
    enum { MARGIN_SECONDS = 24 * 3600 };
    // In /proc/PID/stat, counted from the field after the program's name.
    enum { STATE = 0, THREADS = 17, START_TICKS = 19 };
    if (pid == 0 || pid > G_MAXINT || (kill((pid_t)pid, 0) != 0 && errno == ESRCH))
        return LIFE_ENDED;
    g_autofree char *path = g_strdup_printf("/proc/%u/stat", pid), *text = NULL;
    const char *name_end = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(name_end && name_end[1] ? name_end + 2 : "", " ", -1);
    if (g_strv_length(fields) <= START_TICKS)
        return LIFE_RUNNING;
    // A process whose first thread has ended shows as a zombie while the others go on.
    bool is_zombie = *fields[STATE] == 'Z' && g_str_equal(fields[THREADS], "1");
    uint64_t start_unix_ns = boot_unix_ns() + g_ascii_strtoull(fields[START_TICKS], NULL, 10) /
                                                  sysconf(_SC_CLK_TCK) * NS_PER_SECOND;
    bool is_another = start_unix_ns > seen_unix_ns + MARGIN_SECONDS * NS_PER_SECOND;
    return is_zombie || is_another ? LIFE_ENDED : LIFE_RUNNING;
}

Life origin_life(const char *host, uint64_t pid_space, uint32_t pid, uint64_t seen_unix_ns)
{
    bool is_this_host = g_strcmp0(host, g_get_host_name()) == 0;
    if (pid_space ? pid_space == origin_pid_space() : is_this_host)
        return life_here(pid, seen_unix_ns);
    return is_this_host && seen_unix_ns < boot_unix_ns() ? LIFE_ENDED : LIFE_UNKNOWN;
}

// The host's name follows the record and the program's path.
static char *read_host(const char *path)
{
    char data[2 * PATH_MAX] = {0};
    ProfileChunk chunk = {0};
    size_t size = read_chunk(path, CHUNK_PROCESS, &chunk, data, sizeof data - 2);
    size_t program = MAX(chunk.record_size, sizeof(ProfileProcess));
    return program < size ? g_strdup(data + program + strlen(data + program) + 1) : NULL;
}

Life origin_life_of_file(const char *path)
{
    ProfileProcess process;
    if (!profile_file_peek(path, &process, NULL, NULL) || process.ending != ENDING_PARTIAL)
        return LIFE_ENDED;
    ProfileOrigin origin;
    origin_read(path, &origin);
    g_autofree char *host = read_host(path);
    return origin_life(host, origin.pid_space, process.pid,
                       process.start_unix_ns + process.wall_ns);
}
