#include "analysis/mpi/waits.h"

#include "analysis/mpi/causes.h"
#include "analysis/mpi/ranks.h"
#include "analysis/mpi/transfer.h"
#include "profile/split.h"

// Finding a cause reads two files again.
enum { MOST_CAUSES = 60 };

// The sums over one path's sites.
typedef struct {
    double timed_calls, transfer_ns, waiting_ns; // of the calls that were timed
    const CallPath *model; // whose sites stand for this path: itself, if it has any
    double calls, ns;      // of all the paths that it is the model of
} PathSums;

typedef struct {
    MpiWait wait;
    const Site *site;
    double waiting_share;
} Found;

static double timed_ns(const Site *site, double *calls)
{
    double ns = *calls = 0;
    for (unsigned i = 0; i < SIZE_CLASSES; i++) {
        *calls += site->sizes[i].calls;
        ns += site->sizes[i].ns;
    }
    return ns;
}

// The same call in the source, whatever led to its function.
static guint hash_call(gconstpointer data)
{
    const CallPath *path = data;
    return path->function->index * 31 + path->parent->function->index;
}

static gboolean same_call(gconstpointer a, gconstpointer b)
{
    const CallPath *one = a, *other = b;
    return one->function == other->function && one->parent->function == other->parent->function;
}

// Where callers have no hooks, samples divide one site's time among several paths.
static void find_models(const Profile *profile, PathSums *sums)
{
    g_autoptr(GHashTable) models = g_hash_table_new(hash_call, same_call);
    for (unsigned i = 1; i < profile->paths->len; i++)
        if (sums[i].model)
            g_hash_table_add(models, profile->paths->pdata[i]);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        if (!sums[i].model)
            sums[i].model = g_hash_table_lookup(models, path);
        if (sums[i].model) {
            sums[sums[i].model->index].calls += (double)path->cost.calls;
            sums[sums[i].model->index].ns += (double)path->cost.self_ns;
        }
    }
}

// The calls that were not timed are the short ones, so they are taken to be all transfer.
static double waiting_share_of(const PathSums *model)
{
    double transfer_ns = model->transfer_ns * model->calls / model->timed_calls;
    return model->ns > transfer_ns ? 1 - transfer_ns / model->ns : 0;
}

static gint longest_first(gconstpointer a, gconstpointer b)
{
    const MpiWait *one = a, *other = b;
    return (one->ns < other->ns) - (one->ns > other->ns);
}

static GArray *divide_among_sites(const Profile *profile, const GPtrArray *sites, MpiWaits *waits)
{
    g_autofree double *transfers = transfer_times(sites);
    g_autofree PathSums *sums = g_new0(PathSums, profile->paths->len);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        PathSums *sum = &sums[site->path->index];
        double calls, ns = timed_ns(site, &calls);
        sum->timed_calls += calls;
        sum->transfer_ns += transfers[i];
        sum->waiting_ns += ns - transfers[i];
        sum->model = calls > 0 ? site->path : sum->model;
    }
    find_models(profile, sums);
    for (unsigned i = 1; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        const PathSums *model = sums[i].model ? &sums[sums[i].model->index] : NULL;
        if (model && model->waiting_ns > 0)
            waits->ns_by_path[i] =
                nearest_whole(waiting_share_of(model) * (double)path->cost.self_ns);
        waits->ns += waits->ns_by_path[i];
    }
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Found));
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        const PathSums *sum = &sums[site->path->index];
        double calls, ns = timed_ns(site, &calls), waiting_ns = ns - transfers[i];
        if (waiting_ns <= 0)
            continue;
        double all_ns = waiting_share_of(sum) * sum->ns * waiting_ns / sum->waiting_ns;
        double uneven_ns = all_ns * MIN(causes_uneven_ns(site) / waiting_ns, 1);
        Found one = {{.path = site->path,
                      .ns = nearest_whole(all_ns),
                      .uneven_ns = nearest_whole(uneven_ns),
                      .waiting_rank = site->slowest.process->header.rank,
                      .late_rank = -1},
                     site,
                     waiting_ns / ns};
        if (one.wait.ns)
            g_array_append_val(found, one);
    }
    return found;
}

MpiWaits *mpi_waits_find(Profile *profile)
{
    g_autoptr(GPtrArray) ranks = ranks_sample(profile);
    g_autoptr(GPtrArray) sites = sites_read(profile, (const Process **)ranks->pdata, ranks->len);
    MpiWaits *waits = g_new(MpiWaits, 1);
    *waits = (MpiWaits){sites->len > 0, g_array_new(FALSE, FALSE, sizeof(MpiWait)),
                        g_new0(uint64_t, profile->paths->len), 0};
    if (profile->job_ranks < 2)
        return waits;
    g_autoptr(GArray) found = divide_among_sites(profile, sites, waits);
    g_array_sort(found, longest_first);
    for (unsigned i = 0; i < found->len; i++) {
        Found *one = &g_array_index(found, Found, i);
        if (i < MOST_CAUSES)
            causes_find(profile, one->site, one->waiting_share, &one->wait);
        g_array_append_val(waits->waits, one->wait);
    }
    return waits;
}

void mpi_waits_free(MpiWaits *waits)
{
    g_array_unref(waits->waits);
    g_free(waits->ns_by_path);
    g_free(waits);
}
