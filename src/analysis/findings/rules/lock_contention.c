// lock-contention: threads wait for a lock.
#include "analysis/findings/blame.h"
#include "analysis/locks.h"
#include "format/machine_format.h"
#include "profile/metrics.h"

static bool is_among(const GArray *users, const Function *function)
{
    for (guint i = 0; i < users->len; i++)
        if (g_array_index(users, LockUser, i).place.function == function)
            return true;
    return false;
}

typedef struct {
    double waiting_ns, handling_ns;
} LockCost;

// Taking and releasing a lock that moves between processors is slow even when nobody waits. A
// critical section cannot be tried, so samples find waits for it that were not timed.
static LockCost cost_of_lock(Inquiry *inquiry, const Lock *lock)
{
    LockCost cost = {0};
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        const Function *function = path->function;
        if (function->kind != KIND_LIBRARY || path->cost.total_ns < inquiry->work->ns / 1000 ||
            !g_regex_match_simple("^(pthread_|omp_).*lock|^(GOMP_|__kmpc_(end_)?)critical",
                                  function->name, G_REGEX_RAW, 0))
            continue;
        const CallPath *owner = blame_owner(inquiry, path);
        if (!owner || !is_among(lock->waiters, owner->function))
            continue;
        cost.handling_ns += (double)path->cost.self_ns;
        for (const CallPath *child = path->first_child; child; child = child->next_sibling)
            if (child->function->kind == KIND_KERNEL)
                cost.handling_ns += (double)child->cost.self_ns;
            else if (function_activity(child->function) == ACTIVITY_WAIT)
                cost.waiting_ns += (double)child->cost.self_ns;
    }
    cost.waiting_ns = MAX(cost.waiting_ns, (double)lock->wait_ns);
    return cost;
}

// Without the lock, the threads could still use no more processors than they have.
static double most_gain(const Profile *profile, double handling_ns)
{
    const Metric *processors = profile_metric(profile, METRIC_MACHINE_PROCESSORS);
    double capacity_ns = (double)metric_value(processors, OF_RUN, 0).value *
                         (double)profile->wall_ns * MAX(profile->ranks, 1);
    return capacity_ns ? 1 - ((double)profile->time.program_ns - handling_ns) / capacity_ns : 1;
}

void rule_lock_contention(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) locks = locks_of(inquiry->profile, NULL);
    if (!locks->len)
        return;
    const Lock *lock = locks->pdata[0];
    LockCost cost = cost_of_lock(inquiry, lock);
    if (!gain_matters(inquiry, gain_of_saving(inquiry, NULL, cost.waiting_ns)))
        return;
    Gain gain = gain_of_saving(inquiry, NULL, cost.waiting_ns + cost.handling_ns);
    gain.share = MIN(gain.share, most_gain(inquiry->profile, cost.handling_ns));
    if (!gain_matters(inquiry, gain))
        return;
    const GArray *users = lock->holders->len ? lock->holders : lock->waiters;
    UserPlace place = users->len ? g_array_index(users, LockUser, 0).place : (UserPlace){0};
    Culprit culprit = {place.name, place.file, place.line};
    const char *evidence = inquiry_text(
        inquiry, "threads wait for the lock %s for %.0f%% of the time, mostly %s %s.", lock->name,
        inquiry_percent(inquiry, cost.waiting_ns),
        lock->holders->len ? "while it is held by" : "in", inquiry_name(inquiry, culprit));
    inquiry_report(
        inquiry,
        (Finding){
            "lock-contention", culprit, gain, evidence,
            "Do less while holding it, or give each thread its own data and join them afterwards.",
            "prof-report --view waits"});
}
