// not-vectorised: hot loops that one change to the build or the source would turn into vector code.
// A loop with a true dependence, a call or an early exit is no finding, since it has no such cure.
#include "analysis/findings/loop_sum.h"
#include "analysis/usage.h"
#include "loops/source_text.h"

static bool keeps_sum_in_order(G_GNUC_UNUSED const SourceLoop *loop, RemarkKind kind)
{
    return kind == REMARK_STRICT_SUM || kind == REMARK_SUM_IN_ORDER;
}

static bool needs_higher_level(G_GNUC_UNUSED const SourceLoop *loop, RemarkKind kind)
{
    return kind == REMARK_LOW_LEVEL;
}

static bool may_overlap(G_GNUC_UNUSED const SourceLoop *loop, RemarkKind kind)
{
    return kind == REMARK_OVERLAP;
}

// False also if the source cannot be read.
static bool has_text(const GPtrArray *text, const SourceLoop *loop, const char *pattern)
{
    for (unsigned line = loop->first_line; text && line && line <= MIN(loop->last_line, text->len);
         line++)
        if (g_regex_match_simple(pattern, text->pdata[line - 1], G_REGEX_RAW, 0))
            return true;
    return false;
}

// The compilers stop at the first obstacle, so the source must show that there is no other. GCC
// places the call of an inline std::sqrt in its header, and tells the loop only of a branch.
static bool may_set_errno(const SourceLoop *loop, RemarkKind kind)
{
    if (kind == REMARK_ERRNO && !loop->has_branches)
        return true;
    // The graph has a branch for each call, even one that is inlined later, as most in C++ are.
    if ((kind != REMARK_ERRNO && kind != REMARK_BRANCH) || loop->children->len ||
        (double)loop->own_ns < OWN_LOOP_SHARE * (double)loop->time.ns)
        return false;
    g_autoptr(GPtrArray) text = source_text_read(loop->file, NULL);
    return has_text(text, loop, "\\bsqrtf?\\s*\\(") &&
           !has_text(text, loop, "\\b(if|switch|assert|at)\\s*\\(|\\?|&&|\\|\\|");
}

static const struct {
    LoopTest *applies;
    const char *reason;
    const char *remedy;
} obstacles[] = {
    {keeps_sum_in_order, "adds floating-point numbers one at a time, to keep their order",
     "Allow another order with `omp simd reduction` and -fopenmp-simd, or with -O3 -ffast-math. "
     "Either can change the results by rounding."},
    {needs_higher_level, "is not vectorised, since GCC at -O2 takes only the simplest loops",
     "Compile it with -O3. A loop that mostly waits for memory will gain little."},
    {may_overlap, "is not vectorised, since its arrays may overlap",
     "If they never do, say so with `restrict`, or with `omp simd` and -fopenmp-simd. If they do, "
     "that changes the results."},
    {may_set_errno, "is not vectorised, since a maths call in it may set errno",
     "Compile it with -O3 -fno-math-errno, unless the program reads errno after such calls."},
};

void rule_not_vectorised(Inquiry *inquiry)
{
    bool is_small = usage_of(inquiry->profile).peak_resident_bytes.value <= CACHED_BYTES;
    Cure usual = is_small ? VECTORS : VECTORS_BEYOND_CACHES;
    for (size_t i = 0; i < G_N_ELEMENTS(obstacles); i++) {
        LoopSum sum = loop_sum(inquiry, obstacles[i].applies);
        // A sum in order waits for each addition, wherever its numbers are.
        Cure cure = obstacles[i].applies == keeps_sum_in_order ? VECTOR_SUMS : usual;
        Gain gain = gain_of_cure(inquiry, sum.all_ns, cure);
        if (gain_matters(inquiry, gain))
            loop_sum_report(
                inquiry, &sum,
                (Finding){.kind = "not-vectorised", .gain = gain, .remedy = obstacles[i].remedy},
                obstacles[i].reason);
    }
}
