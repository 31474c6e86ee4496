// small-messages: many messages that each carry little.
#include "analysis/findings/blame.h"
#include "analysis/findings/messages.h"

typedef struct {
    double messages, bytes;
} Traffic;

// By function of the user's: the messages that it sends, receives or joins in.
static Traffic *find_traffic(Inquiry *inquiry)
{
    const Profile *profile = inquiry->profile;
    Traffic *traffic = g_new0(Traffic, profile->functions->len);
    for (guint i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        double bytes = path->function->kind == KIND_MPI ? path_bytes(profile, path) : 0;
        const CallPath *owner = bytes ? blame_owner(inquiry, path) : NULL;
        if (owner) {
            traffic[owner->function->index].messages += (double)path->cost.calls;
            traffic[owner->function->index].bytes += bytes;
        }
    }
    return traffic;
}

// A function whose messages are small is charged for the calls that complete them too.
static Blame blame_small(Inquiry *inquiry, const Traffic *traffic)
{
    const MpiWaits *waits = analysis_mpi_waits(inquiry->analysis);
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        bool moves_data =
            path->function->kind == KIND_MPI && !function_starts_or_ends_mpi(path->function);
        const CallPath *owner = moves_data ? blame_owner(inquiry, path) : NULL;
        Traffic own = owner ? traffic[owner->function->index] : (Traffic){0};
        if (own.messages < MANY_CALLS || own.bytes >= own.messages * SMALL_BYTES)
            continue;
        if (mpi_call_is_quick(path))
            times[i] = (double)path->cost.self_ns;
        else if (waits->is_known)
            times[i] = (double)(path->cost.self_ns - MIN(waits->ns_by_path[i], path->cost.self_ns));
    }
    return blame_of_times(inquiry, times);
}

void rule_small_messages(Inquiry *inquiry)
{
    if (inquiry_percent(inquiry, (double)inquiry->work->ns_by_activity[ACTIVITY_MPI]) < 1)
        return;
    g_autofree Traffic *traffic = find_traffic(inquiry);
    Blame blame = blame_small(inquiry, traffic);
    Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
    if (!blame.function || !gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    Traffic own = traffic[blame.function->index];
    const char *evidence = inquiry_text(
        inquiry, "small messages take %s: %s calls of MPI, which move %.0f bytes on average.",
        blame_text(inquiry, &blame, culprit), inquiry_count(inquiry, own.messages),
        own.bytes / own.messages);
    inquiry_report(inquiry, (Finding){"small-messages", culprit, gain, evidence,
                                      "Pack the values into fewer, larger messages or reductions.",
                                      inquiry_command(inquiry, "mpi", culprit.function)});
}
