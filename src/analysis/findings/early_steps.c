#include "analysis/findings/early_steps.h"

#include "format/timeline_format.h"
#include "profile/chunks.h"

enum { QUARTERS = 4, FEWEST_IN_QUARTER = 4 };

static gint by_value(gconstpointer a, gconstpointer b)
{
    double one = *(const double *)a, other = *(const double *)b;
    return (one > other) - (one < other);
}

// Steps this short are easily doubled by an interrupt or a page fault, so a mean will not do.
static double median_ns(const ProfileLoopStep *first, const ProfileLoopStep *last, unsigned quarter)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (const ProfileLoopStep *step = first; step < last; step++) {
        double ns = (double)step->duration_ns;
        if (step->flags & STEP_IN_SAMPLE &&
            step->number * QUARTERS / MAX(last->number, 1) == quarter)
            g_array_append_val(times, ns);
    }
    g_array_sort(times, by_value);
    return times->len >= FEWEST_IN_QUARTER ? g_array_index(times, double, times->len / 2) : 0;
}

static double rise_ns(const ProfileLoopStep *first, const ProfileLoopStep *last)
{
    double ns[QUARTERS];
    for (unsigned i = 0; i < QUARTERS; i++) {
        ns[i] = median_ns(first, last, i);
        if (ns[i] <= (i ? ns[i - 1] : 0))
            return 0;
    }
    return (ns[QUARTERS - 1] - ns[0]) * QUARTERS / (QUARTERS - 1) / (double)last->number;
}

typedef struct {
    GArray *found;
    unsigned *loops; // by path: how many call it, in all threads
} Reading;

static bool read_thread(const Chunk *chunk, void *data, G_GNUC_UNUSED GError **error)
{
    Reading *reading = data;
    size_t count;
    const ProfileLoopStep *steps = chunk_records(chunk, sizeof *steps, &count);
    for (size_t first = 0, i = 0; steps && i < count; i++) {
        if (!(steps[i].flags & STEP_LAST))
            continue;
        const CallPath *path = chunk_path(chunk, steps[i].site);
        if (path && reading->loops[path->index]++ == 0) {
            EarlySteps early = {path,
                                0,
                                (double)steps[i].number + 1,
                                (double)steps[i].duration_ns,
                                median_ns(&steps[first], &steps[i], 0),
                                rise_ns(&steps[first], &steps[i])};
            g_array_append_val(reading->found, early);
        }
        first = i + 1;
    }
    return true;
}

GArray *early_steps_read(Profile *profile)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(EarlySteps));
    g_autofree unsigned *loops = g_new0(unsigned, profile->paths->len);
    if (!profile->narrowed)
        profile_visit_chunks(profile, CHUNK_BIT(CHUNK_LOOP_STEPS), read_thread,
                             &(Reading){found, loops});
    for (guint i = found->len; i-- > 0;) {
        EarlySteps *early = &g_array_index(found, EarlySteps, i);
        early->calls = (double)early->path->cost.calls / loops[early->path->index];
        if (early->calls < 2 * early->steps)
            g_array_remove_index(found, i);
    }
    return found;
}
