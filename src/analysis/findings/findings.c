#include "analysis/findings/findings.h"

#include "analysis/findings/folding.h"
#include "analysis/findings/verdict.h"

static const char *judge(Inquiry *inquiry)
{
    const char *too_short = verdict_too_short(inquiry);
    if (too_short)
        return too_short;
#define RULE(name) rule_##name(inquiry);
#include "analysis/findings/rules.def"
#undef RULE
    const char *disturbed = verdict_disturbed(inquiry);
    findings_fold(inquiry->found, disturbed);
    if (inquiry->found->len)
        return disturbed;
    return g_strchomp((char *)inquiry_text(inquiry, "%s %s", disturbed ?: "No findings.",
                                           verdict_hottest(inquiry)));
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
