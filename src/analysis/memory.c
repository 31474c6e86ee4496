#include "analysis/memory.h"

#include "common/error.h"
#include "format/memory_format.h"

typedef struct {
    Memory *memory;
    const Function *within;
    PlaceFinder *finder;
    GHashTable *functions, *sites; // sets of HeapUser
    GHashTable *paths;             // CallPath * -> HeapUser
} Collection;

static void heap_use_add(HeapUse *sum, HeapUse part)
{
    sum->allocations += part.allocations;
    sum->bytes += part.bytes;
    sum->bytes_at_peak += part.bytes_at_peak;
    sum->bytes_at_exit += part.bytes_at_exit;
    sum->is_estimated |= part.is_estimated;
}

static void add_to_place(GHashTable *users, UserPlace place, HeapUse use)
{
    HeapUser fresh = {.place = place}, *user = g_hash_table_lookup(users, &fresh);
    if (!user)
        g_hash_table_add(users, user = g_memdup2(&fresh, sizeof fresh));
    heap_use_add(&user->use, use);
}

static void add_to_path(GHashTable *users, const CallPath *path, HeapUse use)
{
    HeapUser *user = g_hash_table_lookup(users, path);
    if (!user) {
        user = g_memdup2(&(HeapUser){place_of_path(path), path, {0}}, sizeof *user);
        g_hash_table_insert(users, (void *)path, user);
    }
    heap_use_add(&user->use, use);
}

// The MPI call that the user's code is in, or NULL. What that allocates is seldom the user's doing.
static const CallPath *mpi_call_of(const CallPath *path)
{
    while (path && path->function->kind != KIND_MPI && !function_is_users(path->function))
        path = path->parent;
    return path && path->function->kind == KIND_MPI ? path : NULL;
}

static void add_record(Collection *collection, const Chunk *chunk, const ProfileAllocations *record)
{
    const CallPath *path = place_path(chunk, record->stack);
    if (!record->count || !path_is_within(path, collection->within))
        return;
    HeapUse use = {record->count, record->bytes, record->bytes_at_peak, record->bytes_at_exit,
                   .is_estimated = collection->within};
    heap_use_add(&collection->memory->total, use);
    heap_use_add(
        &g_array_index(collection->memory->processes, ProcessHeap, chunk->process->index).use, use);

    bool is_by_path;
    UserPlace place = place_of_event(collection->finder, chunk_module(chunk, record->module),
                                     record->address, path, &is_by_path);
    const CallPath *mpi_call = mpi_call_of(path);
    if (mpi_call) {
        place = (UserPlace){mpi_call->function->name, mpi_call->function, NULL, 0};
        is_by_path = true;
    }
    // However a function was reached, its own calls are within it.
    use.is_estimated =
        (is_by_path && place.name) || (collection->within && place.function != collection->within);
    add_to_place(collection->sites, place, use);
    if (place.function) {
        FunctionSource source = function_source(place.function);
        place.file = source.file;
        place.line = source.line;
    }
    add_to_place(collection->functions, place, use);
    use.is_estimated = true;
    if ((path = mpi_call ?: path_of_user(path)))
        add_to_path(collection->paths, path, use);
}

static bool collect(const Chunk *chunk, void *data, GError **error)
{
    Collection *collection = data;
    g_array_index(collection->memory->processes, ProcessHeap, chunk->process->index).is_counted =
        true;
    size_t count;
    const ProfileAllocations *records = chunk_records(chunk, sizeof *records, &count);
    if (!records)
        return error_set(error, "its list of allocations is cut short");
    for (size_t i = 0; i < count; i++)
        add_record(collection, chunk, &records[i]);
    return true;
}

// So that equal rows do not come in the order of their addresses.
static gint by_place(gconstpointer a, gconstpointer b)
{
    const HeapUser *one = a, *other = b;
    if (one->path)
        return (one->path->index > other->path->index) - (one->path->index < other->path->index);
    int order = g_strcmp0(one->place.name, other->place.name);
    order = order ?: g_strcmp0(one->place.file, other->place.file);
    return order ?: (int)(one->place.line - other->place.line);
}

static GArray *take_users(GHashTable *table)
{
    GArray *users = g_array_new(FALSE, FALSE, sizeof(HeapUser));
    GHashTableIter each;
    void *user;
    for (g_hash_table_iter_init(&each, table); g_hash_table_iter_next(&each, NULL, &user);)
        g_array_append_vals(users, user, 1);
    g_hash_table_unref(table);
    g_array_sort(users, by_place);
    return users;
}

Memory *memory_of(Profile *profile, const Function *within)
{
    Memory *memory = g_new0(Memory, 1);
    memory->processes = g_array_new(FALSE, FALSE, sizeof(ProcessHeap));
    for (unsigned i = 0; i < profile->processes->len; i++)
        g_array_append_vals(memory->processes,
                            &(ProcessHeap){.process = profile->processes->pdata[i]}, 1);
    g_autoptr(PlaceFinder) finder = place_finder_new(profile);
    Collection collection = {
        .memory = memory,
        .within = within,
        .finder = finder,
        .functions = g_hash_table_new_full(place_hash, place_same_function, g_free, NULL),
        .sites = g_hash_table_new_full(place_hash, place_same_line, g_free, NULL),
        .paths = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_ALLOCATIONS), collect, &collection);
    memory->functions = take_users(collection.functions);
    memory->sites = take_users(collection.sites);
    memory->paths = take_users(collection.paths);
    return memory;
}

void memory_free(Memory *memory)
{
    g_array_unref(memory->functions);
    g_array_unref(memory->sites);
    g_array_unref(memory->paths);
    g_array_unref(memory->processes);
    g_free(memory);
}
