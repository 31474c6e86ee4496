#include "runtime/sources/timeline/loop_sites.h"

// After this many calls, the mean tells whether a site is worth the cost of following it.
enum { CALLS_ON_TRIAL = 1000 };

static uint64_t span_of(const LoopSite *site)
{
    return site->latest_call.start + site->latest_call.duration - site->kept[0].start;
}

static void add_call(LoopSite *site, StepTime call)
{
    uint64_t number = site->calls++ - 1, start = site->latest_call.start;
    StepTime step = {start, call.start > start ? call.start - start : 0};
    site->latest_call = call;
    if (step.duration > site->slowest.duration) {
        site->slowest = step;
        site->slowest_number = number;
    }
    if (number >> site->doublings == KEPT_STEPS) {
        for (unsigned i = 1; i < KEPT_STEPS / 2; i++)
            site->kept[i] = site->kept[2 * i];
        site->doublings++;
    }
    if (number % (UINT64_C(1) << site->doublings) == 0)
        site->kept[number >> site->doublings] = step;
}

bool loop_sites_begin(LoopSites *sites, uint32_t number, StepTime first_call, StepTime second_call)
{
    LoopSite *site = sites->sites;
    if (sites->count < LOOP_SITES) {
        site += sites->count++;
    } else {
        for (LoopSite *other = site; other < sites->sites + LOOP_SITES; other++)
            site = span_of(other) < span_of(site) ? other : site;
        if (span_of(site) > second_call.start + second_call.duration - first_call.start)
            return false;
    }
    site->site = number;
    site->doublings = 0;
    site->calls = 1;
    site->latest_call = first_call;
    site->slowest = (StepTime){0};
    add_call(site, second_call);
    return true;
}

bool loop_sites_continue(LoopSites *sites, uint32_t number, StepTime call, uint64_t shortest_mean)
{
    for (LoopSite *site = sites->sites; site < sites->sites + sites->count; site++) {
        if (site->site != number)
            continue;
        add_call(site, call);
        return site->calls != CALLS_ON_TRIAL || span_of(site) >= CALLS_ON_TRIAL * shortest_mean;
    }
    return false;
}

static ProfileLoopStep step_of(const LoopSite *site, uint32_t flags, uint64_t number, StepTime time)
{
    return (ProfileLoopStep){site->site, flags, number, time.start, time.duration};
}

static void visit_site(const LoopSite *site, void (*visit)(ProfileLoopStep step, void *data),
                       void *data)
{
    uint64_t last = site->calls - 1, stride = UINT64_C(1) << site->doublings;
    for (uint64_t i = 0, number = 0; i < KEPT_STEPS && number < last; i++, number += stride) {
        visit(step_of(site, STEP_IN_SAMPLE, number, site->kept[i]), data);
        if (site->slowest_number > number && site->slowest_number < number + stride)
            visit(step_of(site, 0, site->slowest_number, site->slowest), data);
    }
    visit(step_of(site, STEP_LAST, last, site->latest_call), data);
}

void loop_sites_visit(const LoopSites *sites, void (*visit)(ProfileLoopStep step, void *data),
                      void *data)
{
    uint64_t longest = 0;
    for (const LoopSite *site = sites->sites; site < sites->sites + sites->count; site++)
        longest = span_of(site) > longest ? span_of(site) : longest;
    for (const LoopSite *site = sites->sites; site < sites->sites + sites->count; site++)
        if (span_of(site) >= longest / 4)
            visit_site(site, visit, data);
}
