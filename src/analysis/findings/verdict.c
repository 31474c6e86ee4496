#include "analysis/findings/verdict.h"

#include "analysis/findings/blame.h"

#include <string.h>

const char *verdict_too_short(Inquiry *inquiry)
{
    if (inquiry->work_ns >= SHORTEST_RUN_NS)
        return NULL;
    return inquiry_text(inquiry, "Too short to judge: findings need at least %g s of work.",
                        SHORTEST_RUN_NS / 1e9);
}

static bool is_oversubscribed(const Inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->found->len; i++)
        if (strcmp(g_array_index(inquiry->found, Finding, i).kind, "oversubscribed") == 0)
            return true;
    return false;
}

static double share_of_all(const Inquiry *inquiry, double ns)
{
    return ns /
           (inquiry->work_ns + inquiry->preempted_ns + (double)inquiry->profile->time.overhead_ns);
}

const char *verdict_crowded(Inquiry *inquiry)
{
    double share = share_of_all(inquiry, inquiry->preempted_ns);
    if (share < DISTURBED_SHARE || is_oversubscribed(inquiry))
        return NULL;
    return inquiry_text(inquiry,
                        "Too disturbed to judge fully: for %.0f%% of its time the program waited "
                        "for a processor. Run it again when the machine is quiet.",
                        100 * share);
}

const char *verdict_slowed(Inquiry *inquiry)
{
    double share = share_of_all(inquiry, (double)inquiry->profile->time.overhead_ns);
    if (share < DISTURBED_SHARE)
        return NULL;
    return inquiry_text(inquiry,
                        "Too disturbed to judge fully: the profiler took %.0f%% of the time.",
                        100 * share);
}

// The innermost of the loops that have most of the hottest nest's own time.
static const SourceLoop *hottest_loop(const GPtrArray *loops, const SourceLoop *around)
{
    const SourceLoop *hottest = NULL;
    for (guint i = 0; i < loops->len; i++) {
        const SourceLoop *loop = loops->pdata[i];
        hottest = !hottest || loop->own_ns > hottest->own_ns ? loop : hottest;
    }
    if (!hottest || (around && hottest->own_ns * 2 < around->own_ns))
        return around;
    return hottest_loop(hottest->children, hottest);
}

static const char *describe_loop(Inquiry *inquiry, const SourceLoop *loop)
{
    bool is_hot = (double)loop->own_ns >= HOT_SHARE * inquiry->work_ns;
    const Remark *remark = is_hot ? loop_remark(loop) : NULL;
    g_autofree char *text = remark ? remark_text(remark) : NULL;
    return inquiry_text(inquiry, "The hottest loop is in %s, with %.0f%% of the time%s%s.",
                        inquiry_name(inquiry, culprit_of_loop(inquiry, loop)),
                        inquiry_percent(inquiry, (double)loop->own_ns), text ? "; it is " : "",
                        text ?: "");
}

static double work_time(const Inquiry *inquiry, const CallPath *path)
{
    return (double)work_of_path(inquiry->work, path).self_ns;
}

const char *verdict_hottest(Inquiry *inquiry)
{
    const Annotation *annotation = loops_annotation(inquiry);
    Blame blame = blame_find(inquiry, work_time);
    const SourceLoop *loop = annotation ? hottest_loop(annotation->nests, NULL) : NULL;
    if (loop && (double)loop->own_ns * 2 > blame.ns)
        return describe_loop(inquiry, loop);
    if (!blame.function)
        return "";
    Culprit culprit = blame_culprit(inquiry, &blame);
    double percent = inquiry_percent(inquiry, blame.ns);
    g_autofree char *file = culprit.file ? g_path_get_basename(culprit.file) : NULL;
    const char *name = inquiry_name(inquiry, (Culprit){.function = culprit.function});
    if (!file || !culprit.line || inquiry->is_large)
        return inquiry_text(inquiry, "The hottest function is %s, with %.0f%% of the time.", name,
                            percent);
    return inquiry_text(
        inquiry, "The hottest function is %s, with %.0f%% of the time; its hottest line is %s:%u.",
        name, percent, file, culprit.line);
}
