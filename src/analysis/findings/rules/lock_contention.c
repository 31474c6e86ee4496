// lock-contention: threads wait for a lock.
#include "analysis/findings/blame.h"
#include "analysis/locks.h"
#include "format/machine_format.h"
#include "profile/metrics.h"

// Without the lock, the threads could still use no more processors than they have.
static double most_gain(const Profile *profile)
{
    const Metric *processors = profile_metric(profile, METRIC_MACHINE_PROCESSORS);
    double capacity_ns = (double)metric_value(processors, OF_RUN, 0).value *
                         (double)profile->wall_ns * MAX(profile->ranks, 1);
    return capacity_ns ? 1 - (double)profile->time.program_ns / capacity_ns : 1;
}

void rule_lock_contention(Inquiry *inquiry)
{
    g_autoptr(GPtrArray) locks = locks_of(inquiry->profile, NULL);
    if (!locks->len)
        return;
    const Lock *lock = locks->pdata[0];
    Gain gain = gain_of_saving(inquiry, NULL, (double)lock->wait_ns);
    gain.share = MIN(gain.share, most_gain(inquiry->profile));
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
