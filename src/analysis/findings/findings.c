#include "analysis/findings/findings.h"

#include "analysis/findings/folding.h"
#include "analysis/findings/verdict.h"
#include "analysis/mpi/ranks.h"

typedef enum { OF_JOB, OF_RANK } Scope;

static void apply_rules(Inquiry *inquiry, Scope wanted)
{
#define RULE(name, scope)                                                                          \
    if (scope == wanted)                                                                           \
        rule_##name(inquiry);
#include "analysis/findings/rules.def"
#undef RULE
}

// The others wait for the rank with the least time in MPI, so what it saves shortens the run.
static int busiest_rank(const Profile *profile)
{
    const Process *busiest = NULL;
    for (guint i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        if (process_is_rank(process) && (!busiest || process->time.mpi_ns < busiest->time.mpi_ns))
            busiest = process;
    }
    return busiest ? busiest->header.rank : 0;
}

// These two return where the time goes, in case no finding is left after folding.
static const char *judge_ranks(Inquiry *inquiry)
{
    apply_rules(inquiry, OF_RANK);
    return verdict_hottest(inquiry);
}

static const char *judge_busiest_rank(Inquiry *job)
{
    int rank = busiest_rank(job->profile);
    g_autoptr(Analysis) analysis = analysis_load_rank(job->analysis, rank);
    if (!analysis || !analysis->work->ns)
        return "";
    guint first = job->found->len;
    g_auto(Inquiry) inquiry = inquiry_begin(analysis, job->found, job->strings);
    const char *hottest = judge_ranks(&inquiry);
    for (guint i = first; i < job->found->len; i++) {
        Finding *finding = &g_array_index(job->found, Finding, i);
        finding->evidence =
            inquiry_text(job, "on rank %d, the busiest, %s", rank, finding->evidence);
        finding->command = inquiry_text(job, "%s --rank %d", finding->command, rank);
    }
    return hottest;
}

static const char *judge(Inquiry *inquiry)
{
    const char *too_short = verdict_too_short(inquiry);
    if (too_short)
        return too_short;
    apply_rules(inquiry, OF_JOB);
    const char *hottest =
        inquiry->profile->ranks > MOST_RANKS ? judge_busiest_rank(inquiry) : judge_ranks(inquiry);
    const char *crowded = verdict_crowded(inquiry), *disturbed = crowded ?: verdict_slowed(inquiry);
    findings_fold(inquiry->found, crowded);
    if (inquiry->found->len)
        return disturbed;
    return inquiry_text(inquiry, "%s%s%s", disturbed ?: "No findings.", *hottest ? " " : "",
                        hottest);
}

Findings *findings_find(Analysis *analysis)
{
    Findings *findings = g_new(Findings, 1);
    findings->list = g_array_new(FALSE, FALSE, sizeof(Finding));
    findings->strings = g_string_chunk_new(1 << 10);
    g_auto(Inquiry) inquiry = inquiry_begin(analysis, findings->list, findings->strings);
    findings->verdict = judge(&inquiry);
    return findings;
}

void findings_free(Findings *findings)
{
    g_array_unref(findings->list);
    g_string_chunk_free(findings->strings);
    g_free(findings);
}

char *gain_text(Gain gain)
{
    if (gain.is_estimated)
        return g_strdup_printf("%.0f%%", 100 * gain.share);
    return gain.most > 0 ? g_strdup_printf("%.0f-%.0f%%", 100 * gain.least, 100 * gain.most) : NULL;
}
