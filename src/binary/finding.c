#include "binary/finding.h"

// An archive may repeat the same evidence in every member.
enum { MOST_EVIDENCE = 8 };

Finding *finding_new(const char *profiler, const char *title, FindingState state)
{
    Finding *finding = g_new0(Finding, 1);
    finding->profiler = g_strdup(profiler);
    finding->title = g_strdup(title);
    finding->state = state;
    finding->evidence = g_ptr_array_new_with_free_func(g_free);
    return finding;
}

void finding_free(Finding *finding)
{
    if (!finding)
        return;
    g_ptr_array_unref(finding->evidence);
    g_free(finding->profiler);
    g_free(finding->title);
    g_free(finding->problem);
    g_free(finding->cure);
    g_free(finding);
}

void finding_set_problem(Finding *finding, const char *problem, const char *cure)
{
    g_free(finding->problem);
    g_free(finding->cure);
    finding->state = STATE_INERT;
    finding->problem = g_strdup(problem);
    finding->cure = g_strdup(cure);
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

Finding *findings_lookup(const GPtrArray *findings, const char *profiler)
{
    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (g_ascii_strcasecmp(finding->profiler, profiler) == 0)
            return finding;
    }
    return NULL;
}

void findings_merge(GPtrArray *findings, const Finding *finding, const char *where)
{
    Finding *joined = findings_lookup(findings, finding->profiler);
    if (!joined) {
        joined = finding_new(finding->profiler, finding->title, STATE_MENTIONED);
        g_ptr_array_add(findings, joined);
    }
    if (finding->state < joined->state) {
        finding_set_problem(joined, finding->problem, finding->cure);
        joined->state = finding->state;
    }
    for (unsigned i = 0; i < finding->evidence->len && joined->evidence->len < MOST_EVIDENCE; i++) {
        const char *evidence = finding->evidence->pdata[i];
        char *text = where ? g_strconcat(where, " ", evidence, NULL) : g_strdup(evidence);
        if (g_ptr_array_find_with_equal_func(joined->evidence, text, g_str_equal, NULL))
            g_free(text);
        else
            g_ptr_array_add(joined->evidence, text);
    }
}
