#include "analysis/mpi/transfer.h"

#include <math.h>

// No network that MPI runs on is slower than this, and no copy in memory is faster.
static const double SLOWEST_NS_PER_BYTE = 10, FASTEST_NS_PER_BYTE = 0.05;
static const double LONGEST_LATENCY_NS = 20e3, LONGEST_COLLECTIVE_LATENCY_NS = 200e3;

// Cold caches alone make a call this much longer than the shortest.
static const double USUAL_FACTOR = 2, USUAL_EXTRA_NS = 2e3;

// The least of several sites' SizeTimes.
typedef struct {
    SizeTimes sizes[SIZE_CLASSES];
} Quickest;

static void add_site(GHashTable *table, const void *key, const Site *site)
{
    Quickest *quickest = g_hash_table_lookup(table, key);
    if (!quickest)
        g_hash_table_insert(table, (void *)key, quickest = g_new0(Quickest, 1));
    for (unsigned i = 0; i < SIZE_CLASSES; i++) {
        SizeTimes *least = &quickest->sizes[i];
        const SizeTimes *own = &site->sizes[i];
        if (least->calls == 0) {
            *least = *own;
        } else if (own->calls > 0) {
            least->shortest_ns = MIN(least->shortest_ns, own->shortest_ns);
            least->least_mean_ns = MIN(least->least_mean_ns, own->least_mean_ns);
        }
    }
}

static double usual_ns(const SizeTimes *times)
{
    return MIN(times->least_mean_ns, USUAL_FACTOR * times->shortest_ns + USUAL_EXTRA_NS);
}

// A collective is compared with its own function, and other calls with each other.
static const void *kin_of(const Site *site)
{
    return site->role == ROLE_COLLECTIVE ? site->path->function : NULL;
}

// The root of a gather or a scatter moves more than the other ranks, so the rank that comes last,
// and does not wait, may be in another class of sizes.
static double usual_of_any_size(const Quickest *path, unsigned size_class)
{
    double least_ns = INFINITY;
    for (unsigned i = 0; i < SIZE_CLASSES; i++)
        if (path->sizes[i].calls > 0)
            least_ns =
                MIN(least_ns, ldexp(usual_ns(&path->sizes[i]), MAX((int)(size_class - i), 0)));
    return least_ns;
}

static double baseline_ns(const Site *site, unsigned size_class, const Quickest *of_path,
                          const Quickest *of_kin)
{
    const SizeTimes *own = &of_path->sizes[size_class], *kin = &of_kin->sizes[size_class];
    double bytes = ldexp(1, (int)size_class), longest_ns = bytes * SLOWEST_NS_PER_BYTE;
    // A collective on more ranks may well take longer, and its last rank never waits.
    if (site->role == ROLE_COLLECTIVE)
        return own->shortest_ns > LONGEST_COLLECTIVE_LATENCY_NS + longest_ns
                   ? MIN(usual_ns(kin), usual_of_any_size(of_path, size_class))
                   : usual_ns(own);
    double elsewhere_ns =
        CLAMP(usual_ns(kin), bytes * FASTEST_NS_PER_BYTE, LONGEST_LATENCY_NS + longest_ns);
    double plausible_ns = USUAL_FACTOR * elsewhere_ns + LONGEST_LATENCY_NS;
    bool always_waits = own->shortest_ns > plausible_ns;
    // The shortest call may be one that merely waited less.
    return always_waits ? elsewhere_ns : MIN(usual_ns(own), plausible_ns);
}

double *transfer_times(const GPtrArray *sites)
{
    g_autoptr(GHashTable) quickest = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        if (site->role == ROLE_POLL)
            continue;
        add_site(quickest, site->path, site);
        add_site(quickest, kin_of(site), site);
    }
    double *transfers = g_new0(double, sites->len);
    for (unsigned i = 0; i < sites->len; i++) {
        const Site *site = sites->pdata[i];
        // A program polls only because it has to wait.
        if (site->role == ROLE_POLL)
            continue;
        const Quickest *own = g_hash_table_lookup(quickest, site->path);
        const Quickest *kin = g_hash_table_lookup(quickest, kin_of(site));
        for (unsigned size = 0; size < SIZE_CLASSES; size++) {
            const SizeTimes *times = &site->sizes[size];
            double each_ns = baseline_ns(site, size, own, kin);
            transfers[i] += MIN(times->ns, times->calls * each_ns);
        }
    }
    return transfers;
}
