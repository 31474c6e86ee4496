#include "profile/chunks.h"

#include "profile/scan.h"

typedef struct ChunkScan {
    const MappedFile *mapped;
    Callers *callers;
    const FileThread *thread;
    const FileChunk *stored;
    Ledger *ledger; // of that thread; made when first needed
} ChunkScan;

static const uint64_t thread_kinds =
    CHUNK_BIT(CHUNK_NODES) | CHUNK_BIT(FORMAT_1_SAMPLES) | CHUNK_BIT(CHUNK_EVENTS) |
    CHUNK_BIT(CHUNK_ALLOCATIONS) | CHUNK_BIT(CHUNK_LOCKS) | CHUNK_BIT(CHUNK_OPENMP) |
    CHUNK_BIT(CHUNK_MPI_SIZES) | CHUNK_BIT(CHUNK_MPI_LEAD_UPS) | CHUNK_BIT(CHUNK_MPI_STEPS) |
    CHUNK_BIT(CHUNK_MPI_TRANSFERS) | CHUNK_BIT(CHUNK_LOOP_STEPS);

// Those that say when things happened, or are of no time in particular.
static const uint64_t narrowable_kinds =
    CHUNK_BIT(CHUNK_NODES) | CHUNK_BIT(CHUNK_EVENTS) | CHUNK_BIT(CHUNK_RESIDENT);

// The summaries of a file's threads, by position in the file; NULL for those that were not read.
static const Thread **match_threads(const Profile *profile, const Process *process,
                                    const StoredFile *file)
{
    const Thread **threads = g_new0(const Thread *, file->threads->len);
    g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < process->thread_count; i++) {
        Thread *thread = profile->threads->pdata[process->first_thread + i];
        g_hash_table_insert(by_number, GUINT_TO_POINTER(thread->header.number), thread);
    }
    for (unsigned i = 0; i < file->threads->len; i++) {
        uint32_t number = g_array_index(file->threads, FileThread, i).header.number;
        threads[i] = g_hash_table_lookup(by_number, GUINT_TO_POINTER(number));
    }
    return threads;
}

static bool visit_file(const MappedFile *mapped, const Process *process, uint64_t kinds,
                       ChunkVisitor *visit, void *data, GError **error)
{
    const StoredFile *file = mapped->file;
    g_autofree const Thread **threads = match_threads(mapped->profile, process, file);
    g_autoptr(Callers) callers = callers_new(mapped);
    ChunkScan scan = {.mapped = mapped, .callers = callers};
    bool sound = true;
    for (unsigned i = 0; sound && i < file->chunks->len; i++) {
        const FileChunk *stored = &g_array_index(file->chunks, FileChunk, i);
        Chunk chunk = {stored->kind, stored->data, stored->size, stored->record_size,
                       process,      NULL,         &scan};
        scan.stored = stored;
        if (stored->thread >= 0) {
            const FileThread *thread = &g_array_index(file->threads, FileThread, stored->thread);
            if (thread != scan.thread)
                g_clear_pointer(&scan.ledger, ledger_free);
            scan.thread = thread;
            chunk.thread = threads[stored->thread];
        }
        uint64_t wanted = chunk.thread ? kinds : kinds & ~thread_kinds;
        if (wanted & CHUNK_BIT(chunk.kind))
            sound = visit(&chunk, data, error);
    }
    g_clear_pointer(&scan.ledger, ledger_free);
    return sound;
}

void process_visit_chunks(Profile *profile, const Process *process, uint64_t kinds,
                          ChunkVisitor *visit, void *data)
{
    kinds &= profile->narrowed ? narrowable_kinds : UINT64_MAX;
    if (!(process->chunk_kinds & kinds))
        return;
    if (profile->one_thread &&
        process->chunk_kinds & kinds & ~thread_kinds & ~CHUNK_BIT(CHUNK_RESIDENT))
        profile_notice(profile, "Files, messages between ranks and statement counts are those of "
                                "whole processes: --thread does not divide them.");
    g_autoptr(GError) error = NULL;
    g_autoptr(MappedFile) mapped = catalog_open_file(profile, process->file, &error);
    if (!mapped) {
        profile_notice(profile, "Partly left out: %s.", error->message);
        return;
    }
    // The clocks of a job's nodes have been brought into line.
    mapped->file->process.start_unix_ns = process->header.start_unix_ns;
    if (!visit_file(mapped, process, kinds, visit, data, &error))
        profile_notice(profile, "Partly left out: %s is damaged (%s).", process->file,
                       error->message);
}

void profile_visit_chunks(Profile *profile, uint64_t kinds, ChunkVisitor *visit, void *data)
{
    for (unsigned i = 0; i < profile->processes->len; i++)
        process_visit_chunks(profile, profile->processes->pdata[i], kinds, visit, data);
}

typedef struct {
    ThreadVisitor *visit;
    void *data;
} ThreadVisit;

static bool visit_thread(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    const ThreadVisit *visit = data;
    const ChunkScan *scan = chunk->scan;
    g_autoptr(Ledger) ledger = ledger_new(scan->mapped, scan->callers, scan->thread, true);
    ThreadCosts costs = ledger_costs(ledger, chunk->thread);
    visit->visit(&costs, visit->data);
    return true;
}

void profile_visit_threads(Profile *profile, ThreadVisitor *visit, void *data)
{
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_NODES), visit_thread,
                         &(ThreadVisit){visit, data});
}

const FileThread *chunk_stored_thread(const Chunk *chunk)
{
    return chunk->scan->thread;
}

Ledger *chunk_ledger(const Chunk *chunk)
{
    ChunkScan *scan = chunk->scan;
    if (scan->thread && !scan->ledger)
        scan->ledger = ledger_new(scan->mapped, scan->callers, scan->thread, false);
    return scan->ledger;
}

const void *chunk_records(const Chunk *chunk, size_t size, size_t *count)
{
    return profile_file_records(chunk->scan->mapped->file, chunk->scan->stored, size, count);
}

bool chunk_narrow(const Chunk *chunk, uint64_t *start_ns, uint64_t *duration_ns)
{
    const Profile *profile = chunk->scan->mapped->profile;
    if (!profile->narrowed)
        return true;
    Interval period = period_in_process(profile, &chunk->process->header);
    uint64_t end_ns = MIN(*start_ns + *duration_ns, (uint64_t)MAX(period.to_ns, 0));
    *start_ns = MAX(*start_ns, (uint64_t)MAX(period.from_ns, 0));
    *duration_ns = end_ns - *start_ns;
    return end_ns > *start_ns;
}

const CallPath *chunk_path(const Chunk *chunk, uint32_t node)
{
    const Ledger *ledger = chunk_ledger(chunk);
    if (!ledger || node >= ledger->recorded->node_count)
        return NULL;
    Places places = placement_of_node(ledger->placement, node);
    const Place *most = places.places;
    for (size_t i = 1; i < places.count; i++)
        if (places.places[i].calls > most->calls)
            most = &places.places[i];
    return most->path;
}

const CallPath *chunk_stack_path(const Chunk *chunk, uint32_t stack)
{
    const Ledger *ledger = chunk_ledger(chunk);
    if (!ledger || stack >= ledger->recorded->stack_count)
        return NULL;
    return placement_of_stack(ledger->placement, stack);
}

const Module *chunk_module(const Chunk *chunk, uint32_t number)
{
    const MappedFile *mapped = chunk->scan->mapped;
    return number < mapped->file->modules->len ? mapped->modules[number] : NULL;
}

const char *chunk_name(const Chunk *chunk, uint32_t number)
{
    const GPtrArray *names = chunk->scan->mapped->file->names;
    return number < names->len ? names->pdata[number] : NULL;
}
