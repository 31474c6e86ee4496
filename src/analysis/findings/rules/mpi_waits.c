// mpi-imbalance: some ranks have more work than others in a step. mpi-waiting: they have as much,
// but do it in turn.
#include "analysis/findings/blame.h"
#include "analysis/findings/messages.h"
#include "analysis/mpi/efficiency.h"

#define WAITS_COMMAND "prof-report --view waits"

// Each path's part of the time by which its function's slowest rank exceeds the mean.
static Blame blame_excess(Inquiry *inquiry)
{
    const Balance *balance = analysis_balance(inquiry->analysis, LANES_RANKS);
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        const Imbalance *imbalance = &balance->by_function[path->function->index];
        if (imbalance->excess_ns && !imbalance->is_rough)
            times[i] = (double)imbalance->excess_ns * (double)path->cost.self_ns /
                       (double)path->function->cost.self_ns;
    }
    return blame_of_times(inquiry, times);
}

// Sets `longest` to the longest of the waits that the blamed function causes, or else of all.
static Blame blame_causes(Inquiry *inquiry, const MpiWaits *waits, const MpiWait **longest)
{
    double *times = blame_new_times(inquiry);
    const MpiWait *first = (const MpiWait *)waits->waits->data, *end = first + waits->waits->len;
    for (const MpiWait *wait = first; wait != end; wait++)
        if (wait->cause && !mpi_call_is_quick(wait->path))
            times[wait->cause->index] += (double)wait->ns;
    Blame blame = blame_of_times(inquiry, times);
    // Ranks with equal work wait for that work, whichever of it precedes the call.
    if (!blame.function)
        blame = blame_find(inquiry, blame_busy_time);
    *longest = first != end ? first : NULL;
    for (const MpiWait *wait = end; wait-- != first;) {
        const CallPath *owner = wait->cause ? blame_owner(inquiry, wait->cause) : NULL;
        if (owner && owner->function == blame.function)
            *longest = wait;
    }
    return blame;
}

// How many times as long as the others the slowest rank takes in a function.
static double ratio_of_slowest(const Spread *spread)
{
    double others_ns = (double)(spread->sum_ns - spread->max_ns) / MAX(spread->count - 1, 1);
    return (double)spread->max_ns / MAX(others_ns, 1);
}

static const Spread *spread_of(Inquiry *inquiry, const Function *function)
{
    return &analysis_balance(inquiry->analysis, LANES_RANKS)->by_function[function->index].total;
}

static const char *describe_excess(Inquiry *inquiry, const Function *function, const char *name)
{
    const Balance *balance = analysis_balance(inquiry->analysis, LANES_RANKS);
    const Spread *spread = spread_of(inquiry, function);
    const Thread *slowest = balance->lanes->pdata[spread->slowest];
    int rank = process_rank(inquiry->profile, slowest->process);
    const char *who =
        spread->count == 2 ? inquiry_text(inquiry, "rank %d waits", !rank) : "the other ranks wait";
    if (ratio_of_slowest(spread) > ONLY_RANK_RATIO)
        return inquiry_text(inquiry, "%s for rank %d, which does nearly all the work of %s.", who,
                            rank, name);
    return inquiry_text(inquiry, "%s for rank %d, which spends %.1f times as long in %s.", who,
                        rank, ratio_of_slowest(spread), name);
}

// Returns false if the ranks only seem unequal, since they take turns between collectives.
static bool report_imbalance(Inquiry *inquiry, const MpiWaits *waits, MpiEfficiency efficiency,
                             Gain gain)
{
    bool moves = 1 - efficiency.total_balance < (1 - efficiency.load_balance) / 2;
    const MpiWait *longest = NULL;
    Blame blame = moves ? blame_causes(inquiry, waits, &longest) : blame_excess(inquiry);
    double ratio = moves            ? (longest ? longest->cause_ratio : 0)
                   : blame.function ? ratio_of_slowest(spread_of(inquiry, blame.function))
                                    : 0;
    if (moves && ratio > ONLY_RANK_RATIO)
        return false;
    if (efficiency.load_balance > GOOD_BALANCE && ratio < CLEAR_RATIO)
        return true;
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *name = inquiry_name(inquiry, culprit);
    const char *evidence =
        !moves && blame.function
            ? describe_excess(inquiry, blame.function, name)
            : inquiry_text(inquiry,
                           "in each step the ranks wait for whichever has the most work in %s; "
                           "their load balance is %.2f.",
                           name, efficiency.load_balance);
    inquiry_report(
        inquiry,
        (Finding){"mpi-imbalance", culprit, gain, evidence,
                  moves ? "Divide that work more evenly in each step, or synchronise less often."
                        : "Divide that work more evenly among the ranks.",
                  WAITS_COMMAND});
    return true;
}

static void report_waiting(Inquiry *inquiry, const MpiWaits *waits, Gain gain)
{
    const MpiWait *longest;
    Blame blame = blame_causes(inquiry, waits, &longest);
    if (!longest)
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    const CallPath *waiter = blame_owner(inquiry, longest->path);
    const char *evidence = inquiry_text(
        inquiry, "the ranks work in turn: they wait in %s, called by %s, while another is in %s.",
        longest->path->function->name,
        inquiry_name(inquiry, (Culprit){.function = waiter ? waiter->function->name : NULL}),
        inquiry_name(inquiry, culprit));
    inquiry_report(
        inquiry,
        (Finding){"mpi-waiting", culprit, gain, evidence,
                  "Let the ranks overlap: take out barriers that are not needed, send as early "
                  "as possible, and work while the message travels.",
                  WAITS_COMMAND});
}

void rule_mpi_waits(Inquiry *inquiry)
{
    if (inquiry->profile->ranks < 2)
        return;
    const MpiWaits *waits = analysis_mpi_waits(inquiry->analysis);
    MpiEfficiency efficiency = analysis_mpi_efficiency(inquiry->analysis, NULL);
    if (!efficiency.ranks)
        return;
    double waited_ns = 0;
    for (guint i = 0; i < inquiry->profile->paths->len; i++)
        if (waits->is_known && !mpi_call_is_quick(inquiry->profile->paths->pdata[i]))
            waited_ns += (double)waits->ns_by_path[i] / efficiency.ranks;
    double uneven_ns =
        (double)efficiency.span_ns * (efficiency.communication - efficiency.parallel);
    Gain gain = gain_of_shortening(inquiry, uneven_ns);
    if (gain_matters(inquiry, gain) && !report_imbalance(inquiry, waits, efficiency, gain))
        uneven_ns = 0;
    gain = gain_of_shortening(inquiry, waited_ns - uneven_ns);
    if (gain_matters(inquiry, gain))
        report_waiting(inquiry, waits, gain);
}
