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

// Taking and releasing a lock that moves between processors is slow even when nobody waits.
static double handling_ns(Inquiry *inquiry, const Lock *lock)
{
    double ns = 0;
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
        ns += (double)path->cost.self_ns;
        for (const CallPath *child = path->first_child; child; child = child->next_sibling)
            ns += child->function->kind == KIND_KERNEL ? (double)child->cost.self_ns : 0;
    }
    return ns;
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
    if (!gain_matters(inquiry, gain_of_saving(inquiry, NULL, (double)lock->wait_ns)))
        return;
    double handled_ns = handling_ns(inquiry, lock);
    Gain gain = gain_of_saving(inquiry, NULL, (double)lock->wait_ns + handled_ns);
    gain.share = MIN(gain.share, most_gain(inquiry->profile, handled_ns));
    if (!gain_matters(inquiry, gain))
        return;
    const GArray *users = lock->holders->len ? lock->holders : lock->waiters;
    UserPlace place = users->len ? g_array_index(users, LockUser, 0).place : (UserPlace){0};
    Culprit culprit = {place.name, place.file, place.line};
    const char *evidence = inquiry_text(
        inquiry, "threads wait for the lock %s for %.0f%% of the time, mostly %s %s.", lock->name,
        inquiry_percent(inquiry, (double)lock->wait_ns),
        lock->holders->len ? "while it is held by" : "in", inquiry_name(inquiry, culprit));
    inquiry_report(
        inquiry,
        (Finding){
            "lock-contention", culprit, gain, evidence,
            "Do less while holding it, or give each thread its own data and join them afterwards.",
            "prof-report --view waits"});
}
