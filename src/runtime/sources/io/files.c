#include "runtime/sources/io/files.h"

#include "format/profile_format.h"
#include "runtime/base/arena.h"
#include "runtime/base/hash.h"
#include "runtime/base/output.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define NO_FILE "(no open file)"

// From so many files on, a symbolic link among them may go by its own name.
enum { MANY_FILES = 256, KNOWN_FOLDERS = 1024 };

static struct FileTable {
    Arena arena;
    unsigned used;
    unsigned eviction_hand;
    File *buckets[FILES_LIMIT];
    File *files[FILES_LIMIT];
    uint64_t real_folders[KNOWN_FOLDERS]; // hashes of paths that lead through no symbolic link
} * table;

Descriptor *descriptor_blocks[DESCRIPTOR_BLOCKS];
static unsigned highest_descriptor;
File files_none = {.name = NO_FILE};
static File others;
static SpinLock lock;
static uint64_t last_serial;

static File **bucket_of(uint64_t hash)
{
    return &table->buckets[(hash ^ hash >> 32) % FILES_LIMIT];
}

static uint64_t total_ticks(const File *file)
{
    return file->ticks[FILE_READ] + file->ticks[FILE_WRITE] + file->ticks[FILE_OTHER];
}

static void move_counts(uint64_t *to, uint64_t *from)
{
    for (int operation = 0; operation < FILE_OPERATIONS; operation++)
        SHARED_ADD(to[operation], __atomic_exchange_n(&from[operation], 0, __ATOMIC_RELAXED));
}

// Frees the cheapest of the next few records, so the files that matter keep theirs.
static File *evict(void)
{
    enum { CANDIDATES = 16 };
    File **candidates = &table->files[table->eviction_hand];
    table->eviction_hand = (table->eviction_hand + CANDIDATES) % FILES_LIMIT;
    File *file = candidates[0];
    for (int i = 1; i < CANDIDATES; i++)
        if (total_ticks(candidates[i]) < total_ticks(file))
            file = candidates[i];

    File **link = bucket_of(file->hash);
    while (*link != file)
        link = &(*link)->next_in_bucket;
    *link = file->next_in_bucket;
    file->serial = ++last_serial;
    move_counts(others.calls, file->calls);
    move_counts(others.ticks, file->ticks);
    move_counts(others.bytes, file->bytes);
    return file;
}

static void set_name(File *file, const char *name)
{
    size_t size = strlen(name) + 1;
    if (size <= sizeof file->name) {
        memcpy(file->name, name, size);
        return;
    }
    memcpy(file->name, name + size - sizeof file->name, sizeof file->name);
    memset(file->name, '.', 3);
}

static File *new_file(void)
{
    File *file = arena_allocate(&table->arena, sizeof *file);
    if (file) {
        table->files[table->used] = file;
        __atomic_store_n(&table->used, table->used + 1, __ATOMIC_RELEASE);
    }
    return file;
}

static File *find(uint64_t hash)
{
    File *file = *bucket_of(hash);
    while (file && file->hash != hash)
        file = file->next_in_bucket;
    return file;
}

static File *find_or_add(const char *name)
{
    uint64_t hash = hash_text(HASH_START, name);
    File **bucket = bucket_of(hash), *file = find(hash);
    if (file)
        return file;
    file = table->used < FILES_LIMIT ? new_file() : evict();
    if (!file)
        return &others;
    file->serial = ++last_serial;
    file->hash = hash;
    file->is_regular = false;
    sanitizer_look_away();
    set_name(file, name);
    sanitizer_look_again();
    file->next_in_bucket = *bucket;
    *bucket = file;
    return file;
}

// Finds the named file, and remembers it for `fd` unless that is negative.
static File *enter(const char *name, int fd)
{
    if (!spin_lock_take(&lock))
        return &others;
    table = table ? table : pages_map(sizeof *table);
    File *file = table ? find_or_add(name) : &others;
    unsigned block = (unsigned)fd / DESCRIPTORS_PER_BLOCK;
    if (block < DESCRIPTOR_BLOCKS && !descriptor_blocks[block])
        descriptor_blocks[block] = pages_map(DESCRIPTORS_PER_BLOCK * sizeof(Descriptor));
    Descriptor *descriptor = descriptor_of(fd);
    if (descriptor) {
        descriptor->file = file;
        descriptor->serial = file->serial;
        if ((unsigned)fd > highest_descriptor)
            highest_descriptor = fd;
    }
    spin_lock_release(&lock);
    return file;
}

File *files_by_name(const char *name)
{
    return enter(name, -1);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

// Pipes and sockets have only numbers, which tell a reader nothing.
static const char *name_to_show(int fd, const char *target)
{
    static const char *const standard[] = {"(standard input)", "(standard output)",
                                           "(standard error)"};
    bool is_path = target[0] == '/';
    bool is_terminal = starts_with(target, "/dev/pts/") || starts_with(target, "/dev/tty");
    if (fd <= STDERR_FILENO && (!is_path || is_terminal))
        return standard[fd];
    if (is_path)
        return target;
    if (starts_with(target, "pipe:"))
        return FILE_PIPES;
    return starts_with(target, "socket:") ? "(sockets)" : "(other descriptors)";
}

// Leaves `target` empty where /proc is not mounted. Returns false if `fd` is not open.
static bool read_target(int fd, char *target, size_t size)
{
    static const char folder[] = "/proc/thread-self/fd/";
    char buffer[sizeof folder + sizeof "2147483647"];
    char *link = buffer + sizeof buffer;
    *--link = '\0';
    int rest = fd;
    do
        *--link = '0' + rest % 10;
    while (rest /= 10);
    link = memcpy(link - strlen(folder), folder, sizeof folder - 1);

    int saved_errno = errno;
    ssize_t length = system_call(SYS_readlinkat, AT_FDCWD, link, target, size - 1);
    bool is_open = length > 0 || system_call(SYS_fcntl, fd, F_GETFD) >= 0;
    errno = saved_errno;
    target[length > 0 ? length : 0] = '\0';
    return is_open;
}

File *files_look_up(int fd)
{
    // The caller may have little stack to spare, so only a long path gets a long buffer.
    for (size_t size = 256;; size = PATH_MAX + 1) {
        char target[size];
        if (fd < 0 || !read_target(fd, target, size))
            return NULL;
        if (size <= PATH_MAX && strlen(target) == size - 1)
            continue;
        return enter(name_to_show(fd, target), fd);
    }
}

// Spells a path as the kernel would if it has no symbolic link. Returns its last slash, or NULL if
// it does not fit.
static char *spell_absolute(char *name, size_t size, const char *path)
{
    int saved_errno = errno;
    long length = *path == '/' ? 1 : system_call(SYS_getcwd, name, size);
    errno = saved_errno;
    if (length <= 0)
        return NULL;
    char *end = name + (length == sizeof "/" ? 0 : length - 1), *slash = NULL;
    for (size_t part; *path; path += part + (path[part] == '/')) {
        for (part = 0; path[part] && path[part] != '/';)
            part++;
        if (part == 0 || (part == 1 && *path == '.'))
            continue;
        if (end + part + sizeof "/" > name + size)
            return NULL;
        *(slash = end++) = '/';
        for (size_t i = 0; i < part; i++)
            *end++ = path[i];
    }
    *end = '\0';
    return slash;
}

// Asking /proc costs more than opening the file did. That is spared for a path which it has
// confirmed before and, once the files are many, for the others of that folder.
void files_note_opened(int fd, const char *path)
{
    char name[256], *slash = spell_absolute(name, sizeof name, path);
    if (!slash || !table || !spin_lock_take(&lock))
        return;
    uint64_t hash = hash_text(HASH_START, name);
    *slash = '\0';
    uint64_t folder = hash_text(HASH_START, name);
    uint64_t *known_folder = &table->real_folders[(folder ^ folder >> 32) % KNOWN_FOLDERS];
    *slash = '/';
    bool is_known = find(hash) || (table->used >= MANY_FILES && *known_folder == folder);
    spin_lock_release(&lock);
    const File *file = is_known ? enter(name_to_show(fd, name), fd) : files_look_up(fd);
    if (file && file->hash == hash)
        __atomic_store_n(known_folder, folder, __ATOMIC_RELAXED);
}

void files_forget(unsigned first, unsigned last)
{
    for (unsigned fd = first; fd <= last && fd <= highest_descriptor; fd++) {
        Descriptor *descriptor = descriptor_of(fd);
        if (descriptor)
            *descriptor = (Descriptor){0};
    }
}

static void write_file(Output *output, const File *file, uint32_t flags)
{
    static const char zeros[8];
    ProfileFile record = {
        .flags = flags,
        .bytes_read = file->bytes[FILE_READ],
        .bytes_written = file->bytes[FILE_WRITE],
    };
    uint64_t calls = 0;
    for (int operation = 0; operation < FILE_OPERATIONS; operation++) {
        calls += record.calls[operation] = file->calls[operation];
        record.ns[operation] = output_ticks_to_ns(output, file->ticks[operation]);
    }
    if (calls == 0)
        return;
    size_t length = strnlen(file->name, sizeof file->name - 1);
    size_t padding = sizeof zeros - length % sizeof zeros;
    record.name_size = length + padding;
    output_write(output, &record, sizeof record);
    output_write(output, file->name, length);
    output_write(output, zeros, padding);
}

static void write_files(Output *output)
{
    output_begin_chunk(output, CHUNK_FILES, sizeof(ProfileFile));
    for (unsigned i = 0; table && i < table->used; i++)
        write_file(output, table->files[i], 0);
    write_file(output, &files_none, 0);
    write_file(output, &others, FILE_OTHERS);
    output_end_chunk(output);
}

static void forget_parent(void)
{
    // The old records stay mapped, since the fork may have come in the middle of a call.
    table = NULL;
    for (unsigned i = 0; i <= highest_descriptor / DESCRIPTORS_PER_BLOCK; i++)
        descriptor_blocks[i] = NULL;
    highest_descriptor = 0;
    files_none = (File){.name = NO_FILE};
    others = (File){0};
    spin_lock_release(&lock);
}

SOURCE(files, .fork = forget_parent, .write = write_files);
