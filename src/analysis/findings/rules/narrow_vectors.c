// narrow-vectors: hot loops use SSE2's vectors on a processor that has wider ones.
#include "analysis/findings/loop_sum.h"
#include "format/machine_format.h"
#include "profile/metrics.h"

static bool uses_sse2(const SourceLoop *loop, RemarkKind kind)
{
    return kind == REMARK_VECTORISED && loop->own_ns &&
           producer_options(loop->file->producer).is_for_any_x86_64;
}

void rule_narrow_vectors(Inquiry *inquiry)
{
    enum { SSE2_BYTES = 16 };
    uint64_t bytes =
        metric_value(profile_metric(inquiry->profile, METRIC_VECTOR_BYTES), OF_RUN, 0).value;
    if (bytes <= SSE2_BYTES)
        return;
    LoopSum sum = loop_sum(inquiry, uses_sse2);
    Gain gain = gain_of_cure(inquiry, sum.all_ns, WIDER_VECTORS);
    if (gain_matters(inquiry, gain))
        loop_sum_report(
            inquiry, &sum,
            (Finding){.kind = "narrow-vectors",
                      .gain = gain,
                      .remedy =
                          "Compile it with -march=native, on the kind of machine that runs it. "
                          "Fused multiply-add can then change the results by rounding."},
            inquiry_text(inquiry, "uses vectors of %d bytes where this processor has %u",
                         SSE2_BYTES, (unsigned)bytes));
}
