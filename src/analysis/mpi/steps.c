#include "analysis/mpi/steps.h"

#include "analysis/mpi/ranks.h"
#include "profile/chunks.h"

typedef struct {
    uint64_t number;
    unsigned ranks; // that have it
    double most_ns;
} Step;

typedef struct {
    Step *step;
    const Process *process;
    double useful_ns;
} Share;

typedef struct {
    const bool *within;
    GHashTable *steps; // a set of Step *, by number
    GArray *shares;    // Share, by process
    unsigned ranks;
    const Process *latest;
} Reading;

static bool read_steps(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    Reading *reading = data;
    size_t count;
    const ProfileStep *records = chunk_records(chunk, sizeof *records, &count);
    for (const ProfileStep *record = records; record < records + count; record++) {
        const CallPath *path = chunk_path(chunk, record->node);
        if (!path || !reading->within[path->index])
            continue;
        Step *step = g_hash_table_lookup(reading->steps, &record->number);
        if (!step) {
            step = g_new0(Step, 1);
            step->number = record->number;
            g_hash_table_add(reading->steps, step);
        }
        step->ranks++;
        step->most_ns = MAX(step->most_ns, (double)record->useful_ns);
        g_array_append_vals(reading->shares,
                            &(Share){step, chunk->process, (double)record->useful_ns}, 1);
    }
    reading->ranks += chunk->process != reading->latest;
    reading->latest = chunk->process;
    return true;
}

// Ranks that were cut short have other steps, so only those count that all have.
static double stretch_of(const Reading *reading)
{
    double stepwise_ns = 0, most_ns = 0, own_ns = 0;
    const Share *shares = (const Share *)reading->shares->data;
    for (unsigned i = 0; i < reading->shares->len; i++) {
        if (i > 0 && shares[i].process != shares[i - 1].process)
            own_ns = 0;
        if (shares[i].step->ranks != reading->ranks)
            continue;
        stepwise_ns += shares[i].step->most_ns / reading->ranks;
        own_ns += shares[i].useful_ns;
        most_ns = MAX(most_ns, own_ns);
    }
    return most_ns > 0 ? MAX(1, stepwise_ns / most_ns) : 1;
}

double *steps_stretches(Profile *profile, const bool *within)
{
    unsigned parts = profile->parts;
    g_autoptr(GPtrArray) ranks = ranks_sample(profile);
    double *stretches = g_new(double, parts);
    for (unsigned part = 0; part < parts; part++) {
        g_autoptr(GHashTable) steps =
            g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(Share));
        Reading reading = {within, steps, shares, 0, NULL};
        for (unsigned i = 0; i < ranks->len; i++)
            if (((const Process *)ranks->pdata[i])->part == part)
                process_visit_chunks(profile, ranks->pdata[i], CHUNK_BIT(CHUNK_MPI_STEPS),
                                     read_steps, &reading);
        stretches[part] = stretch_of(&reading);
    }
    return stretches;
}
