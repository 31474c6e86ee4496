#include "profile/file.h"

#include "common/error.h"
#include "profile/format_1.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_FILE_GIB = 16,
    MAX_CHUNKS = 4 << 20,
    MAX_TEXT_BYTES = 1 << 20,
    // Mapping a smaller file takes longer than reading it.
    SMALL_FILE_BYTES = 256 << 10,
};

// What every file starts with.
typedef struct {
    ProfileHeader header;
    ProfileChunk chunk;
    char body[2 * PATH_MAX];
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

static uint32_t record_size_of(uint32_t version, const ProfileChunk *chunk)
{
    return version == FORMAT_1_VERSION ? format_1_record_size(chunk->kind) : chunk->record_size;
}

static void copy_record(void *record, size_t size, const void *stored, size_t stored_size)
{
    memset(record, 0, size);
    memcpy(record, stored, MIN(size, stored_size));
}

static bool process_is_sound(const ProfileProcess *process)
{
    return process->ending <= ENDING_PARTIAL && process->rank >= -1 &&
           process->wall_ns < LONGEST_NS && process->start_unix_ns <= INT64_MAX;
}

static bool check_start(const char *path, const FileStart *start, const struct stat *status,
                        ProfileProcess *process, GError **error)
{
    uint32_t record_size = record_size_of(start->header.version, &start->chunk);
    if (!S_ISREG(status->st_mode))
        return error_set(error, "%s is not a regular file", path);
    if (status->st_size == 0)
        return error_set(error, "%s is empty: the disk may have been full", path);
    if (!has_magic(start))
        return error_set(error, "%s is not a profwrap profile", path);
    if (start->header.version > PROFILE_VERSION)
        return error_set(error, "%s has format version %u, and %d is the newest known here: %s",
                         path, start->header.version, PROFILE_VERSION, "use a newer profwrap");
    if ((size_t)status->st_size < offsetof(FileStart, body) + MIN(record_size, PATH_MAX))
        return error_set(error, "%s is truncated: copy it again, or repeat the run", path);
    if (status->st_size > (off_t)MAX_FILE_GIB << 30)
        return error_set(error, "%s is larger than the limit of %d GiB", path, MAX_FILE_GIB);
    copy_record(process, sizeof *process, start->body, record_size);
    if (start->header.version == 0 || start->chunk.kind != CHUNK_PROCESS ||
        record_size > PATH_MAX || !process_is_sound(process))
        return error_set(error, "%s is damaged: bad header", path);
    return true;
}

static int open_checked(const char *path, FileStart *start, ProfileProcess *process, size_t *size,
                        GError **error)
{
    struct stat status;
    int fd = open_and_read_start(path, start, &status);
    if (fd < 0) {
        error_set_errno(error, "cannot read %s", path);
        return -1;
    }
    if (!check_start(path, start, &status, process, error)) {
        close(fd);
        return -1;
    }
    *size = status.st_size;
    return fd;
}

bool profile_file_peek(const char *path, ProfileProcess *process, char **program, GError **error)
{
    FileStart start;
    size_t size;
    int fd = open_checked(path, &start, process, &size, error);
    if (fd < 0)
        return false;
    close(fd);
    if (program)
        *program = g_strdup(start.body + record_size_of(start.header.version, &start.chunk));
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

const void *profile_file_records(StoredFile *file, const FileChunk *chunk, size_t size,
                                 size_t *count)
{
    size_t stored_size = chunk->record_size ?: size;
    *count = chunk->size % stored_size ? 0 : chunk->size / stored_size;
    if (chunk->size % stored_size)
        return NULL;
    if (stored_size == size || *count == 0)
        return chunk->data;
    char *copy = g_malloc_n(*count, size);
    for (size_t i = 0; i < *count; i++)
        copy_record(copy + i * size, size, (const char *)chunk->data + i * stored_size,
                    stored_size);
    g_ptr_array_add(file->copies, copy);
    return copy;
}

// Finds the `count` NUL-ended texts that follow a chunk's record.
static bool find_texts(const FileChunk *chunk, const char **texts, int count)
{
    size_t skip = chunk->record_size;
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

static bool read_record(const FileChunk *chunk, void *record, size_t size)
{
    if (chunk->record_size > chunk->size)
        return false;
    copy_record(record, size, chunk->data, chunk->record_size);
    return true;
}

static bool add_text(GPtrArray *texts, const FileChunk *chunk)
{
    const char *text;
    if (!find_texts(chunk, &text, 1))
        return false;
    g_ptr_array_add(texts, (char *)text);
    return true;
}

static bool add_process(StoredFile *file, const FileChunk *chunk)
{
    const char *texts[2];
    if (file->program || !find_texts(chunk, texts, 2))
        return false;
    file->program = texts[0];
    file->host = texts[1];
    return true;
}

static bool add_module(StoredFile *file, const FileChunk *chunk)
{
    ProfileModule header;
    const char *texts[2];
    // The key names a file in symbols/, and must not lead out of it.
    if (!read_record(chunk, &header, sizeof header) || !find_texts(chunk, texts, 2) ||
        strchr(texts[0], '/'))
        return false;
    FileModule module = {texts[0], texts[1], header};
    g_array_append_val(file->modules, module);
    return true;
}

static bool add_metric(StoredFile *file, const FileChunk *chunk)
{
    ProfileMetric header;
    const char *texts[2];
    if (!read_record(chunk, &header, sizeof header) || !find_texts(chunk, texts, 2))
        return false;
    FileMetric metric = {texts[0], texts[1], header.flags};
    g_array_append_val(file->metrics, metric);
    return file->metrics->len <= UINT16_MAX;
}

static bool add_kind(StoredFile *file, const FileChunk *chunk)
{
    ProfileKind header;
    const char *name;
    if (!read_record(chunk, &header, sizeof header) || !find_texts(chunk, &name, 1))
        return false;
    FileKind kind = {header.kind, name};
    g_array_append_val(file->kinds, kind);
    return true;
}

static bool add_thread(StoredFile *file, const FileChunk *chunk)
{
    FileThread thread = {0};
    if (!read_record(chunk, &thread.header, sizeof thread.header) ||
        thread.header.overhead_ns >= LONGEST_NS)
        return false;
    if (!find_texts(chunk, &thread.name, 1))
        thread.name = "";
    thread.values = g_array_new(FALSE, FALSE, sizeof(ProfileValue));
    g_array_append_val(file->threads, thread);
    return true;
}

static FileThread *thread_of(const StoredFile *file, const FileChunk *chunk)
{
    return chunk->thread < 0 ? NULL : &g_array_index(file->threads, FileThread, chunk->thread);
}

static bool add_nodes(StoredFile *file, const FileChunk *chunk)
{
    FileThread *thread = thread_of(file, chunk);
    if (!thread || thread->nodes)
        return false;
    thread->nodes = profile_file_records(file, chunk, sizeof *thread->nodes, &thread->node_count);
    g_array_append_val(file->chunks, *chunk);
    return thread->nodes;
}

static bool add_stacks(StoredFile *file, const FileChunk *chunk)
{
    FileThread *thread = thread_of(file, chunk);
    if (!thread || thread->stacks)
        return false;
    thread->stacks =
        profile_file_records(file, chunk, sizeof *thread->stacks, &thread->stack_count);
    return thread->stacks;
}

static bool add_values(StoredFile *file, const FileChunk *chunk)
{
    FileThread *thread = thread_of(file, chunk);
    size_t count;
    const ProfileValue *values = profile_file_records(file, chunk, sizeof *values, &count);
    for (size_t i = 0; values && i < count; i++) {
        if (values[i].scope > VALUE_OF_STACK)
            continue;
        if (values[i].scope != VALUE_OF_PROCESS && !thread)
            return false;
        g_array_append_vals(values[i].scope == VALUE_OF_PROCESS ? file->values : thread->values,
                            &values[i], 1);
    }
    return values;
}

// Returns what is wrong with the chunk, or NULL.
static const char *add_chunk(StoredFile *file, const FileChunk *chunk)
{
    if (chunk->kind < 64 && chunk->record_size % 8)
        return "bad record size";
    switch (chunk->kind) {
    case CHUNK_PROCESS:
        return add_process(file, chunk) ? NULL : "bad process record";
    case CHUNK_MODULE:
        return add_module(file, chunk) ? NULL : "bad module record";
    case CHUNK_NAME:
        return add_text(file->names, chunk) ? NULL : "bad name";
    case CHUNK_NOTICE:
        return add_text(file->notices, chunk) ? NULL : "bad notice";
    case CHUNK_METRIC:
        return add_metric(file, chunk) ? NULL : "bad metric";
    case CHUNK_KIND:
        return add_kind(file, chunk) ? NULL : "bad kind of node";
    case CHUNK_THREAD:
        return add_thread(file, chunk) ? NULL : "bad thread record";
    case CHUNK_NODES:
        return add_nodes(file, chunk) ? NULL : "misplaced call tree";
    case CHUNK_STACKS:
        return add_stacks(file, chunk) ? NULL : "misplaced stacks";
    case CHUNK_VALUES:
        return add_values(file, chunk) ? NULL : "misplaced values";
    default:
        if (chunk->kind == CHUNK_OPENMP && chunk->size && chunk->thread >= 0)
            thread_of(file, chunk)->is_in_team = true;
        if (chunk->kind < 64)
            g_array_append_val(file->chunks, *chunk);
        return NULL;
    }
}

static const char *split_into_chunks(StoredFile *file)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file->bytes, &size);
    size_t offset = sizeof(ProfileHeader);
    for (int count = 0; count < MAX_CHUNKS; count++) {
        if (offset + sizeof(ProfileChunk) > size)
            return "it is truncated";
        const ProfileChunk *header = (const void *)(bytes + offset);
        offset += sizeof *header;
        if (header->size > size - offset)
            return "it is truncated";
        if (header->kind == CHUNK_END)
            return offset == size && file->program ? NULL : "there is data after its end";
        FileChunk chunk = {header->kind, record_size_of(file->version, header),
                           (int)file->threads->len - 1, bytes + offset, header->size};
        const char *fault = add_chunk(file, &chunk);
        if (fault)
            return fault;
        offset += (header->size + 7) & ~UINT64_C(7);
    }
    return "it has too many records";
}

static bool is_below_or_none(uint32_t number, size_t count)
{
    return number < count || number == PROFILE_NONE;
}

static bool is_path(const FileThread *thread, uint32_t node)
{
    return node == 0 || thread->nodes[node].target == node;
}

static bool node_is_sound(const StoredFile *file, const FileThread *thread, uint32_t index)
{
    const ProfileNode *node = &thread->nodes[index];
    if (node->parent >= index || !is_path(thread, node->parent) || node->target == 0 ||
        node->target > index || !is_path(thread, node->target) || node->timed_ns >= LONGEST_NS ||
        !is_below_or_none(node->module, file->modules->len))
        return false;
    if (node->target != index || node->kind == NODE_FUNCTION)
        return true;
    return node->kind != NODE_ROOT && node->name < file->names->len;
}

static bool tree_is_sound(const StoredFile *file, const FileThread *thread)
{
    if (thread->node_count == 0 || thread->nodes[0].kind != NODE_ROOT)
        return false;
    for (size_t i = 1; i < thread->node_count; i++)
        if (!node_is_sound(file, thread, i))
            return false;
    return true;
}

static bool stacks_are_sound(const StoredFile *file, const FileThread *thread)
{
    for (size_t i = 1; i < thread->stack_count; i++) {
        const ProfileStack *stack = &thread->stacks[i];
        if (stack->parent >= i || !is_below_or_none(stack->node, thread->node_count) ||
            !is_below_or_none(stack->module, file->modules->len) ||
            !is_below_or_none(stack->name, file->names->len))
            return false;
    }
    return true;
}

// `thread` is NULL for the values of the process.
static bool values_are_sound(const StoredFile *file, const FileThread *thread, const GArray *values)
{
    for (unsigned i = 0; i < values->len; i++) {
        const ProfileValue *value = &g_array_index(values, ProfileValue, i);
        if (value->metric >= file->metrics->len ||
            (thread && value->scope == VALUE_OF_NODE && value->index >= thread->node_count) ||
            (thread && value->scope == VALUE_OF_STACK && value->index >= thread->stack_count))
            return false;
        if (value->value >= LONGEST_NS &&
            g_str_equal(g_array_index(file->metrics, FileMetric, value->metric).unit, "ns"))
            return false;
    }
    return true;
}

static bool events_are_sound(StoredFile *file, const FileChunk *chunk)
{
    const FileThread *thread = thread_of(file, chunk);
    size_t count;
    const ProfileEvent *events = profile_file_records(file, chunk, sizeof *events, &count);
    if (!thread || !events)
        return false;
    for (size_t i = 0; i < count; i++)
        if (events[i].node >= thread->node_count)
            return false;
    return true;
}

// Returns the first reference that leads nowhere, or NULL.
static const char *check_references(StoredFile *file)
{
    static const ProfileStack empty_stack = {.node = PROFILE_NONE};
    for (unsigned i = 0; i < file->threads->len; i++) {
        FileThread *thread = &g_array_index(file->threads, FileThread, i);
        if (thread->stack_count == 0) {
            thread->stacks = &empty_stack;
            thread->stack_count = 1;
        }
        if (!tree_is_sound(file, thread))
            return "bad call tree";
        if (!stacks_are_sound(file, thread))
            return "bad stacks";
        if (!values_are_sound(file, thread, thread->values))
            return "bad values";
    }
    for (unsigned i = 0; i < file->chunks->len; i++) {
        const FileChunk *chunk = &g_array_index(file->chunks, FileChunk, i);
        if (chunk->kind == CHUNK_EVENTS && !events_are_sound(file, chunk))
            return "bad events";
    }
    return values_are_sound(file, NULL, file->values) ? NULL : "bad values";
}

static GBytes *read_bytes(int fd, size_t size, const FileStart *start)
{
    if (size < sizeof *start)
        return g_bytes_new(start, size);
    if (size <= SMALL_FILE_BYTES) {
        char *bytes = g_malloc(size);
        ssize_t got = pread(fd, bytes, size, 0);
        return g_bytes_new_take(bytes, MAX(got, 0));
    }
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(fd, FALSE, NULL);
    return mapping ? g_mapped_file_get_bytes(mapping) : NULL;
}

StoredFile *profile_file_open(const char *path, GError **error)
{
    FileStart start;
    ProfileProcess process;
    size_t size;
    int fd = open_checked(path, &start, &process, &size, error);
    if (fd < 0)
        return NULL;
    GBytes *bytes = read_bytes(fd, size, &start);
    close(fd);
    if (!bytes) {
        error_set(error, "%s is too large for the memory that this process may use", path);
        return NULL;
    }

    g_autoptr(StoredFile) file = g_new0(StoredFile, 1);
    file->version = start.header.version;
    file->process = process;
    file->bytes = bytes;
    file->copies = g_ptr_array_new_with_free_func(g_free);
    file->modules = g_array_new(FALSE, FALSE, sizeof(FileModule));
    file->names = g_ptr_array_new();
    file->notices = g_ptr_array_new();
    file->metrics = g_array_new(FALSE, FALSE, sizeof(FileMetric));
    file->kinds = g_array_new(FALSE, FALSE, sizeof(FileKind));
    file->values = g_array_new(FALSE, FALSE, sizeof(ProfileValue));
    file->threads = g_array_new(FALSE, FALSE, sizeof(FileThread));
    file->chunks = g_array_new(FALSE, FALSE, sizeof(FileChunk));
    const char *fault = split_into_chunks(file);
    if (!fault && file->version == FORMAT_1_VERSION)
        fault = format_1_convert(file);
    if (!fault)
        fault = check_references(file);
    if (fault) {
        error_set(error, "%s is damaged (%s): copy it again, or repeat the run", path, fault);
        return NULL;
    }
    return g_steal_pointer(&file);
}

void profile_file_close(StoredFile *file)
{
    for (unsigned i = 0; i < file->threads->len; i++)
        g_array_unref(g_array_index(file->threads, FileThread, i).values);
    g_bytes_unref(file->bytes);
    g_ptr_array_unref(file->copies);
    g_array_unref(file->modules);
    g_ptr_array_unref(file->names);
    g_ptr_array_unref(file->notices);
    g_array_unref(file->metrics);
    g_array_unref(file->kinds);
    g_array_unref(file->values);
    g_array_unref(file->threads);
    g_array_unref(file->chunks);
    g_free(file);
}

void profile_file_record(const StoredFile *file, uint32_t kind, void *record, size_t size)
{
    for (unsigned i = 0; i < file->chunks->len; i++) {
        const FileChunk *chunk = &g_array_index(file->chunks, FileChunk, i);
        if (chunk->kind == kind)
            memcpy(record, chunk->data, MIN(chunk->size, size));
    }
}
