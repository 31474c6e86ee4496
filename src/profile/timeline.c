#include "profile/timeline.h"

#include "common/error.h"
#include "profile/scan.h"

#include <math.h>

bool profile_has_timeline(const Profile *profile)
{
    return profile->chunk_kinds & CHUNK_BIT(CHUNK_TIME_AXIS);
}

typedef struct {
    Profile *profile;
    unsigned bins;
    TimelineVisitor *visit;
    void *data;
} Visit;

// The charges of one path that are spread alike.
typedef struct {
    const CallPath *path;
    const void *class;
    const Share *share;
    uint64_t ns, cpu_ns;
} Sum;

static int by_class_and_path(const void *a, const void *b)
{
    const Sum *one = a, *other = b;
    if (one->class != other->class)
        return one->class < other->class ? -1 : 1;
    return (one->path->index > other->path->index) - (one->path->index < other->path->index);
}

// Gives each bin's fraction of what the period has of a class. In a short process nearly all paths
// are of one.
static void find_fractions(const Visit *visit, const Chunk *chunk, const Timing *timing,
                           const Sum *sum, double *fractions)
{
    timing_spread(timing, sum->share, period_in_process(visit->profile, &chunk->process->header),
                  fractions, visit->bins);
    double within = 0;
    for (unsigned bin = 0; bin < visit->bins; bin++)
        within += fractions[bin];
    for (unsigned bin = 0; within > 0 && bin < visit->bins; bin++)
        fractions[bin] /= within;
}

// A call that mostly sleeps costs processor time when its thread is seen running, not all along.
// Only what finds no room there is spread over the rest of the call's time.
static void spread_cpu_time(const Sum *sum, const double *ns, const double *running_ns,
                            double *cpu_ns, unsigned bins)
{
    double all_running_ns = 0, placed_ns = 0, wanted_ns = (double)sum->cpu_ns;
    for (unsigned bin = 0; bin < bins; bin++)
        all_running_ns += running_ns[bin];
    double scale = all_running_ns > 0 ? fmax(wanted_ns / all_running_ns, 1) : 0;
    for (unsigned bin = 0; bin < bins; bin++)
        placed_ns += cpu_ns[bin] = fmin(running_ns[bin] * scale, ns[bin]);
    for (unsigned bin = 0; bin < bins; bin++)
        if (placed_ns > wanted_ns)
            cpu_ns[bin] *= wanted_ns / placed_ns;
        else
            cpu_ns[bin] +=
                (ns[bin] - cpu_ns[bin]) * (wanted_ns - placed_ns) / ((double)sum->ns - placed_ns);
}

static bool visit_thread(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    const Visit *visit = data;
    Ledger *ledger = chunk_ledger(chunk);
    const Timing *timing = ledger_timing(ledger);
    g_autofree Sum *sums = g_new(Sum, ledger->charges->len + 1);
    g_autofree double *fractions = g_new(double, visit->bins);
    g_autofree double *ns = g_new(double, visit->bins);
    g_autofree double *cpu_ns = g_new(double, visit->bins);
    g_autofree double *running_ns = g_new(double, visit->bins);
    timing_running(timing, period_in_process(visit->profile, &chunk->process->header), running_ns,
                   visit->bins);
    size_t count = 0;
    for (unsigned i = 0; i < ledger->charges->len; i++) {
        const Charge *charge = &g_array_index(ledger->charges, Charge, i);
        if (charge->path)
            sums[count++] = (Sum){charge->path, timing_class(timing, charge->share), charge->share,
                                  charge->ns, charge->cpu_ns};
    }
    qsort(sums, count, sizeof *sums, by_class_and_path);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sums[i].class != sums[i - 1].class)
            find_fractions(visit, chunk, timing, &sums[i], fractions);
        if (i + 1 < count && by_class_and_path(&sums[i], &sums[i + 1]) == 0) {
            sums[i + 1].ns += sums[i].ns;
            sums[i + 1].cpu_ns += sums[i].cpu_ns;
            continue;
        }
        for (unsigned bin = 0; bin < visit->bins; bin++)
            ns[bin] = fractions[bin] * (double)sums[i].ns;
        bool slept = sums[i].cpu_ns < sums[i].ns;
        if (slept)
            spread_cpu_time(&sums[i], ns, running_ns, cpu_ns, visit->bins);
        visit->visit(chunk->thread, sums[i].path, ns, slept ? cpu_ns : ns, visit->data);
    }
    return true;
}

void profile_visit_timeline(Profile *profile, unsigned bins, TimelineVisitor *visit, void *data)
{
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_NODES), visit_thread,
                         &(Visit){profile, bins, visit, data});
}

typedef struct {
    const Profile *profile;
    unsigned bins;
    uint64_t *bytes;
} Residence;

// Each process counts with its last reading in each bin in which it lived.
static bool add_resident(const Chunk *chunk, void *data, GError **error)
{
    const Residence *residence = data;
    size_t count, next = 0;
    const ProfileResident *readings = chunk_records(chunk, sizeof *readings, &count);
    if (!readings)
        return error_set(error, "its readings of memory are cut short");
    Interval period = period_in_process(residence->profile, &chunk->process->header);
    double width = ((double)period.to_ns - (double)period.from_ns) / residence->bins;
    for (unsigned bin = 0; count && bin < residence->bins; bin++) {
        double start = (double)period.from_ns + bin * width;
        while (next < count && (double)readings[next].time_ns <= start + width)
            next++;
        if (start + width > 0 && start < (double)readings[count - 1].time_ns)
            residence->bytes[bin] += readings[next ? next - 1 : 0].bytes;
    }
    return true;
}

uint64_t *profile_read_resident(Profile *profile, unsigned bins)
{
    Residence residence = {profile, bins, g_new0(uint64_t, bins)};
    profile_visit_chunks(profile, CHUNK_BIT(CHUNK_RESIDENT), add_resident, &residence);
    return residence.bytes;
}
