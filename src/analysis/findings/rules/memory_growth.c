// memory-growth: the resident memory rises throughout the run, since a function keeps allocating.
#include "analysis/findings/blame.h"
#include "analysis/memory.h"
#include "analysis/timeline.h"

enum { FIRST_BIN = 15, THIRD = 25, LAST_BIN = FIRST_BIN + 3 * THIRD };

// What is held from a bin on. A vector that grows has two copies for a moment, which is left out.
static double lasting_bytes(const uint64_t *resident, unsigned bin)
{
    uint64_t least = resident[bin];
    while (++bin <= LAST_BIN)
        least = MIN(least, resident[bin]);
    return (double)least;
}

// By how much it rose over the middle of the run; 0 unless each third of that had its part.
static double steady_rise(const uint64_t *resident)
{
    double first = lasting_bytes(resident, FIRST_BIN), last = (double)resident[LAST_BIN];
    for (unsigned bin = FIRST_BIN; bin < LAST_BIN; bin += THIRD)
        if (lasting_bytes(resident, bin + THIRD) - lasting_bytes(resident, bin) <
            (last - first) * STEADY_RISE_SHARE)
            return 0;
    return first && last - first >= MAX(LEAST_RISE_BYTES, first * LEAST_RISE_SHARE) ? last - first
                                                                                    : 0;
}

// An array that is allocated once and filled slowly makes the resident memory rise too.
static const HeapUser *greatest_holder(const Memory *memory)
{
    const HeapUser *greatest = NULL;
    for (guint i = 0; i < memory->sites->len; i++) {
        const HeapUser *site = &g_array_index(memory->sites, HeapUser, i);
        if (site->use.allocations >= LEAST_STEPS &&
            (!greatest || site->use.bytes_at_peak > greatest->use.bytes_at_peak))
            greatest = site;
    }
    return greatest;
}

void rule_memory_growth(Inquiry *inquiry)
{
    if (!profile_has_timeline(inquiry->profile))
        return;
    g_autofree uint64_t *resident = profile_read_resident(inquiry->profile, TIMELINE_BINS);
    double rise = steady_rise(resident);
    if (!rise)
        return;
    g_autoptr(Memory) memory = memory_of(inquiry->profile, NULL);
    const HeapUser *holder = greatest_holder(memory);
    if (!holder || (double)holder->use.bytes_at_peak < rise / 4)
        return;
    // Without steps, memory that is freed in the end is likely to be the data that the job needs.
    bool leaks = holder->use.bytes_at_exit > holder->use.bytes_at_peak / 2;
    if (!leaks && !analysis_timeline(inquiry->analysis)->main_loop)
        return;
    Culprit culprit = {holder->place.name, holder->place.file, holder->place.line};
    const char *evidence = inquiry_text(
        inquiry, "memory grows throughout the run, and %s holds %.0f MiB at the peak%s.",
        inquiry_name(inquiry, culprit), (double)holder->use.bytes_at_peak / (1 << 20),
        leaks ? ", and never frees it" : "");
    inquiry_report(inquiry, (Finding){"memory-growth",
                                      culprit,
                                      {.share = LEAST_GAIN},
                                      evidence,
                                      "Free each block once it is no longer needed, or bound what "
                                      "is kept; a longer run would run out of memory.",
                                      "prof-report --view memory"});
}
