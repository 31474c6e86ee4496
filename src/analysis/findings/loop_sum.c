#include "analysis/findings/loop_sum.h"

static void add_loops(LoopSum *sum, const GPtrArray *loops, LoopTest *test)
{
    for (guint i = 0; i < loops->len; i++) {
        const SourceLoop *loop = loops->pdata[i];
        if (!loop->own_ns)
            continue;
        const Remark *remark = loop_remark(loop);
        if (!remark || !test(loop, remark->kind)) {
            add_loops(sum, loop->children, test);
            continue;
        }
        sum->all_ns += (double)loop->own_ns;
        if (!sum->hottest || loop->own_ns > sum->hottest->own_ns)
            sum->hottest = loop;
    }
}

LoopSum loop_sum(Inquiry *inquiry, LoopTest *test)
{
    LoopSum sum = {0};
    const Annotation *annotation = loops_annotation(inquiry);
    if (annotation)
        add_loops(&sum, annotation->nests, test);
    return sum;
}

void loop_sum_report(Inquiry *inquiry, const LoopSum *sum, Finding finding, const char *predicate)
{
    double own = inquiry_percent(inquiry, (double)sum->hottest->own_ns);
    double others = inquiry_percent(inquiry, sum->all_ns) - own;
    finding.culprit = culprit_of_loop(inquiry, sum->hottest);
    finding.evidence = inquiry_text(
        inquiry, "the %s in %s takes %.0f%% of the time, and %s.%s",
        loop_form(sum->hottest) ?: "loop", inquiry_name(inquiry, finding.culprit), own, predicate,
        others >= 1 ? inquiry_text(inquiry, " Others like it take %.0f%%.", others) : "");
    finding.command = "prof-report --view loops";
    inquiry_report(inquiry, finding);
}
