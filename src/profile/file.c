#include "profile/file.h"

#include "common/error.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_FILE_GIB = 16,
    MAX_CHUNKS = 4 << 20,
    MAX_TEXT_BYTES = 1 << 20,
};

// 36 years. No real time is longer, and a few such can be added without overflow.
#define MAX_NS (UINT64_C(1) << 60)

// What every file starts with.
typedef struct {
    ProfileHeader header;
    ProfileChunk chunk;
    ProfileProcess process;
    char program[PATH_MAX];
} FileStart;

// Returns a descriptor, or -1. Opening a FIFO must not block.
static int open_and_read_start(const char *path, FileStart *start, struct stat *status)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return -1;
    memset(start, 0, sizeof *start);
    if (fstat(fd, status) == 0 &&
        (!S_ISREG(status->st_mode) || read(fd, start, sizeof *start - 1) >= 0))
        return fd;
    close(fd);
    return -1;
}

static bool has_magic(const FileStart *start)
{
    return memcmp(start->header.magic, PROFILE_MAGIC, sizeof start->header.magic) == 0;
}

static bool process_is_sound(const ProfileProcess *process)
{
    return process->ending <= ENDING_PARTIAL && process->rank >= -1 && process->wall_ns < MAX_NS &&
           process->start_unix_ns <= INT64_MAX;
}

static bool check_start(const char *path, const FileStart *start, const struct stat *status,
                        GError **error)
{
    if (!S_ISREG(status->st_mode))
        return error_set(error, "%s is not a regular file", path);
    if (status->st_size == 0)
        return error_set(error, "%s is empty: the disk may have been full", path);
    if (!has_magic(start))
        return error_set(error, "%s is not a profwrap profile", path);
    if (start->header.version > FORMAT_1_VERSION)
        return error_set(error, "%s has format version %u, and %d is the newest known here: %s",
                         path, start->header.version, FORMAT_1_VERSION, "use a newer profwrap");
    if ((size_t)status->st_size < offsetof(FileStart, program))
        return error_set(error, "%s is truncated: copy it again, or repeat the run", path);
    if (status->st_size > (off_t)MAX_FILE_GIB << 30)
        return error_set(error, "%s is larger than the limit of %d GiB", path, MAX_FILE_GIB);
    if (start->header.version == 0 || start->chunk.kind != CHUNK_PROCESS ||
        !process_is_sound(&start->process))
        return error_set(error, "%s is damaged: bad header", path);
    return true;
}

static int open_checked(const char *path, FileStart *start, GError **error)
{
    struct stat status;
    int fd = open_and_read_start(path, start, &status);
    if (fd < 0) {
        error_set_errno(error, "cannot read %s", path);
    } else if (!check_start(path, start, &status, error)) {
        close(fd);
        return -1;
    }
    return fd;
}

bool profile_file_peek(const char *path, ProfileProcess *process, char **program, GError **error)
{
    FileStart start;
    int fd = open_checked(path, &start, error);
    if (fd < 0)
        return false;
    close(fd);
    *process = start.process;
    if (program)
        *program = g_strdup(start.program);
    return true;
}

bool profile_file_is_ours(const char *path)
{
    FileStart start;
    struct stat status;
    int fd = open_and_read_start(path, &start, &status);
    if (fd < 0)
        return false;
    close(fd);
    return has_magic(&start);
}

// Finds `count` NUL-ended texts after the first `skip` bytes of a chunk.
static bool find_texts(const FileChunk *chunk, size_t skip, const char **texts, int count)
{
    for (int i = 0; i < count; i++) {
        if (skip >= chunk->size)
            return false;
        texts[i] = (const char *)chunk->data + skip;
        const char *end = memchr(texts[i], '\0', MIN(chunk->size - skip, MAX_TEXT_BYTES));
        if (!end)
            return false;
        skip += end + 1 - texts[i];
    }
    return true;
}

static bool add_text(GPtrArray *texts, const FileChunk *chunk)
{
    const char *text;
    if (!find_texts(chunk, 0, &text, 1))
        return false;
    g_ptr_array_add(texts, (char *)text);
    return true;
}

static bool add_process(ProfileFile *file, const FileChunk *chunk)
{
    const char *texts[2];
    if (file->process || !find_texts(chunk, sizeof *file->process, texts, 2))
        return false;
    file->process = chunk->data;
    file->program = texts[0];
    file->host = texts[1];
    return true;
}

static bool add_module(ProfileFile *file, const FileChunk *chunk)
{
    const ProfileModule *header = chunk->data;
    const char *texts[2];
    // The key names a file in symbols/, and must not lead out of it.
    if (!find_texts(chunk, sizeof *header, texts, 2) || strchr(texts[0], '/'))
        return false;
    FileModule module = {texts[0], texts[1], header->modified_unix_ns};
    g_array_append_val(file->modules, module);
    return true;
}

static bool add_thread(ProfileFile *file, const FileChunk *chunk)
{
    FileThread thread = {.header = chunk->data};
    if (chunk->size < sizeof *thread.header || thread.header->overhead_ns >= MAX_NS)
        return false;
    g_array_append_val(file->threads, thread);
    return true;
}

static FileThread *thread_of(const ProfileFile *file, const FileChunk *chunk)
{
    return chunk->thread < 0 ? NULL : &g_array_index(file->threads, FileThread, chunk->thread);
}

static bool add_nodes(ProfileFile *file, const FileChunk *chunk)
{
    FileThread *thread = thread_of(file, chunk);
    if (!thread || thread->nodes || chunk->size % sizeof *thread->nodes)
        return false;
    thread->nodes = chunk->data;
    thread->node_count = chunk->size / sizeof *thread->nodes;
    return true;
}

// Returns what is wrong with the chunk, or NULL.
static const char *add_chunk(ProfileFile *file, const FileChunk *chunk)
{
    switch (chunk->kind) {
    case CHUNK_PROCESS:
        return add_process(file, chunk) ? NULL : "bad process record";
    case CHUNK_MODULE:
        return add_module(file, chunk) ? NULL : "bad module record";
    case CHUNK_NAME:
        return add_text(file->names, chunk) ? NULL : "bad name";
    case CHUNK_NOTICE:
        return add_text(file->notices, chunk) ? NULL : "bad notice";
    case CHUNK_THREAD:
        return add_thread(file, chunk) ? NULL : "bad thread record";
    case FORMAT_1_NODES:
        g_array_append_val(file->chunks, *chunk);
        return add_nodes(file, chunk) ? NULL : "misplaced call tree";
    default:
        if (chunk->kind < 64)
            g_array_append_val(file->chunks, *chunk);
        return NULL;
    }
}

static const char *split_into_chunks(ProfileFile *file)
{
    const char *bytes = g_mapped_file_get_contents(file->mapping);
    size_t size = g_mapped_file_get_length(file->mapping);
    size_t offset = sizeof(ProfileHeader);
    for (int count = 0; count < MAX_CHUNKS; count++) {
        if (offset + sizeof(ProfileChunk) > size)
            return "it is truncated";
        const ProfileChunk *header = (const void *)(bytes + offset);
        offset += sizeof *header;
        if (header->size > size - offset)
            return "it is truncated";
        if (header->kind == CHUNK_END)
            return offset == size && file->process ? NULL : "there is data after its end";
        FileChunk chunk = {header->kind, (int)file->threads->len - 1, bytes + offset, header->size};
        const char *fault = add_chunk(file, &chunk);
        if (fault)
            return fault;
        offset += (header->size + 7) & ~UINT64_C(7);
    }
    return "it has too many records";
}

static bool is_module(const ProfileFile *file, uint32_t number)
{
    return number < file->modules->len || number == PROFILE_NONE;
}

static bool tree_is_sound(const ProfileFile *file, const FileThread *thread)
{
    if (thread->node_count == 0 || thread->nodes[0].kind != NODE_ROOT ||
        thread->nodes[0].self_ns >= MAX_NS)
        return false;
    for (size_t i = 1; i < thread->node_count; i++) {
        const Format1Node *node = &thread->nodes[i];
        bool owned = node->kind == NODE_FUNCTION ? is_module(file, node->owner)
                                                 : node->owner < file->names->len;
        if (!owned || node->parent >= i || node->kind == NODE_ROOT || node->kind > NODE_REGION ||
            node->self_ns >= MAX_NS)
            return false;
    }
    return true;
}

static bool samples_are_sound(const ProfileFile *file, const FileChunk *chunk)
{
    const FileThread *thread = thread_of(file, chunk);
    const Format1Sample *samples = chunk->data;
    if (!thread || chunk->size % sizeof *samples)
        return false;
    for (size_t i = 0; i < chunk->size / sizeof *samples; i++)
        if (samples[i].node >= thread->node_count || samples[i].kind > SAMPLE_CALL ||
            !is_module(file, samples[i].module) || samples[i].ns >= MAX_NS)
            return false;
    return true;
}

static bool events_are_sound(const ProfileFile *file, const FileChunk *chunk)
{
    const FileThread *thread = thread_of(file, chunk);
    const ProfileEvent *events = chunk->data;
    if (!thread || chunk->size % sizeof *events)
        return false;
    for (size_t i = 0; i < chunk->size / sizeof *events; i++)
        if (events[i].node >= thread->node_count)
            return false;
    return true;
}

// Returns the first reference that leads nowhere, or NULL.
static const char *check_references(const ProfileFile *file)
{
    for (unsigned i = 0; i < file->threads->len; i++)
        if (!tree_is_sound(file, &g_array_index(file->threads, FileThread, i)))
            return "bad call tree";
    for (unsigned i = 0; i < file->chunks->len; i++) {
        const FileChunk *chunk = &g_array_index(file->chunks, FileChunk, i);
        if (chunk->kind == FORMAT_1_SAMPLES && !samples_are_sound(file, chunk))
            return "bad samples";
        if (chunk->kind == CHUNK_EVENTS && !events_are_sound(file, chunk))
            return "bad events";
    }
    return NULL;
}

ProfileFile *profile_file_open(const char *path, GError **error)
{
    FileStart start;
    int fd = open_checked(path, &start, error);
    if (fd < 0)
        return NULL;
    GMappedFile *mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    if (!mapping)
        error_set(error, "%s is too large for the memory that this process may use", path);
    close(fd);
    if (!mapping)
        return NULL;

    g_autoptr(ProfileFile) file = g_new0(ProfileFile, 1);
    file->mapping = mapping;
    file->modules = g_array_new(FALSE, FALSE, sizeof(FileModule));
    file->names = g_ptr_array_new();
    file->notices = g_ptr_array_new();
    file->threads = g_array_new(FALSE, FALSE, sizeof(FileThread));
    file->chunks = g_array_new(FALSE, FALSE, sizeof(FileChunk));
    const char *fault = split_into_chunks(file);
    if (!fault)
        fault = check_references(file);
    if (fault) {
        error_set(error, "%s is damaged (%s): copy it again, or repeat the run", path, fault);
        return NULL;
    }
    return g_steal_pointer(&file);
}

void profile_file_close(ProfileFile *file)
{
    g_mapped_file_unref(file->mapping);
    g_array_unref(file->modules);
    g_ptr_array_unref(file->names);
    g_ptr_array_unref(file->notices);
    g_array_unref(file->threads);
    g_array_unref(file->chunks);
    g_free(file);
}
