#include "analysis/mpi/sites.h"

#include "common/error.h"
#include "profile/chunks.h"

typedef struct {
    GPtrArray *sites;
    GHashTable *set;
    GPtrArray *met; // the sites of the current process
    GArray *nodes;  // ProfileNode, of the current thread
} Reading;

static void add_lead_up(LengthTimes *times, const CallPath *path, double ns)
{
    if (!times->lead_ups)
        times->lead_ups = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double *sum = g_hash_table_lookup(times->lead_ups, path);
    if (!sum)
        g_hash_table_insert(times->lead_ups, (void *)path, sum = g_new0(double, 1));
    *sum += ns;
}

static guint hash_site(gconstpointer data)
{
    const Site *site = data;
    return site->path->index * 31 + (guint)site->address;
}

static gboolean same_site(gconstpointer one, gconstpointer other)
{
    return site_equal(one, other);
}

static void site_free(void *data)
{
    Site *site = data;
    for (unsigned i = 0; i < LENGTH_CLASSES; i++)
        g_clear_pointer(&site->lengths[i].lead_ups, g_hash_table_unref);
    g_free(site);
}

// NULL if the node is no MPI call of this profile.
static Site *site_of(Reading *reading, const Chunk *chunk, uint32_t node)
{
    Site wanted;
    wanted.path = chunk_path(chunk, node);
    if (!wanted.path || wanted.path->function->kind != KIND_MPI || node >= reading->nodes->len)
        return NULL;
    wanted.address = g_array_index(reading->nodes, ProfileNode, node).address;
    Site *site = g_hash_table_lookup(reading->set, &wanted);
    if (!site) {
        site = g_new0(Site, 1);
        site->path = wanted.path;
        site->address = wanted.address;
        g_hash_table_add(reading->set, site);
        g_ptr_array_add(reading->sites, site);
    }
    return site;
}

static void read_nodes(Reading *reading, const Chunk *chunk)
{
    size_t count;
    const ProfileNode *nodes = chunk_records(chunk, sizeof *nodes, &count);
    g_array_set_size(reading->nodes, 0);
    g_array_append_vals(reading->nodes, nodes, count);
}

static void add_sizes(Reading *reading, Site *site, const ProfileMpiSizes *record,
                      const Process *process)
{
    SizeTimes *times = &site->sizes[record->size_class];
    double calls = (double)record->timed_calls, ns = (double)record->timed_ns;
    if (times->calls == 0 || (double)record->shortest_ns < times->shortest_ns)
        times->shortest_ns = (double)record->shortest_ns;
    if (times->calls == 0 || ns / calls < times->least_mean_ns)
        times->least_mean_ns = ns / calls;
    times->calls += calls;
    times->ns += ns;
    site->role = record->role;
    // Few polls are timed, and the time that a rank polls for is in their number.
    if (record->role == ROLE_POLL && record->size_class == 0) {
        calls = MAX(calls, (double)g_array_index(reading->nodes, ProfileNode, record->node).calls);
        ns = MAX(ns, calls * (double)record->shortest_ns);
    }
    if (!site->current.process)
        g_ptr_array_add(reading->met, site);
    site->current = (SiteRank){process, site->current.calls + calls, site->current.ns + ns,
                               record->peer, record->tag};
}

static bool read_sizes(Reading *reading, const Chunk *chunk, GError **error)
{
    size_t count;
    const ProfileMpiSizes *records = chunk_records(chunk, sizeof *records, &count);
    for (size_t i = 0; i < count; i++) {
        if (records[i].size_class >= SIZE_CLASSES)
            return error_set(error, "an MPI call has a class of sizes that does not exist");
        Site *site = records[i].timed_calls ? site_of(reading, chunk, records[i].node) : NULL;
        if (site)
            add_sizes(reading, site, &records[i], chunk->process);
    }
    return true;
}

static void read_lead_ups(Reading *reading, const Chunk *chunk)
{
    size_t count;
    const ProfileLeadUp *records = chunk_records(chunk, sizeof *records, &count);
    for (const ProfileLeadUp *record = records; record < records + count; record++) {
        Site *site = site_of(reading, chunk, record->node);
        if (!site)
            continue;
        LengthTimes *times = &site->lengths[MIN(record->length_class, LENGTH_CLASSES - 1)];
        const CallPath *path = chunk_stack_path(chunk, record->stack);
        if (record->stack == PROFILE_NONE) {
            times->calls += (double)record->calls;
            times->ns += (double)record->ns;
        } else if (path) {
            add_lead_up(times, path, (double)record->ns);
        }
    }
}

static bool read_chunk(const Chunk *chunk, void *reading, GError **error)
{
    if (!chunk->thread)
        return true;
    if (chunk->kind == CHUNK_NODES)
        read_nodes(reading, chunk);
    else if (chunk->kind == CHUNK_MPI_LEAD_UPS)
        read_lead_ups(reading, chunk);
    return chunk->kind != CHUNK_MPI_SIZES || read_sizes(reading, chunk, error);
}

static void end_process(Reading *reading)
{
    for (unsigned i = 0; i < reading->met->len; i++) {
        Site *site = reading->met->pdata[i];
        const SiteRank *own = &site->current;
        if (!site->slowest.process || own->ns > site->slowest.ns)
            site->slowest = *own;
        if (!site->quickest.process ||
            own->ns / own->calls < site->quickest.ns / site->quickest.calls)
            site->quickest = *own;
        site->current = (SiteRank){0};
    }
    g_ptr_array_set_size(reading->met, 0);
}

GPtrArray *sites_read(Profile *profile, const Process *const *processes, unsigned count)
{
    g_autoptr(GHashTable) set = g_hash_table_new(hash_site, same_site);
    g_autoptr(GPtrArray) met = g_ptr_array_new();
    g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(ProfileNode));
    Reading reading = {g_ptr_array_new_with_free_func(site_free), set, met, nodes};
    uint64_t kinds = CHUNK_BIT(CHUNK_MPI_SIZES) | CHUNK_BIT(CHUNK_MPI_LEAD_UPS);
    for (unsigned i = 0; i < count; i++) {
        if (processes[i]->chunk_kinds & kinds)
            process_visit_chunks(profile, processes[i], kinds | CHUNK_BIT(CHUNK_NODES), read_chunk,
                                 &reading);
        end_process(&reading);
    }
    return reading.sites;
}
