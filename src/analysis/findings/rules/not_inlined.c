// not-inlined: a tiny function is called very often from another source file.
#include "analysis/findings/blame.h"

// Within one file, a compiler has a reason not to inline, such as a call through a pointer.
static double call_time(const Inquiry *inquiry, const CallPath *path)
{
    const Function *function = path->function;
    if (function->kind != KIND_FUNCTION || !(function->cost.flags & COST_COUNTED) ||
        function->cost.total_ns > function->cost.calls * TINY_FUNCTION_NS)
        return 0;
    const BuildOptions *options = inquiry_options(inquiry, function);
    const Function *caller = path->parent->function;
    if (options->optimisation != OPTIMISED_FULLY || !function_is_users(function) ||
        options->has_lto || options->forbids_inlining || caller->module != function->module ||
        g_strcmp0(function_source(caller).file, function_source(function).file) == 0)
        return 0;
    return MIN((double)path->cost.calls * CALL_NS, (double)path->cost.self_ns);
}

void rule_not_inlined(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, call_time);
    Gain gain = gain_of_saving(inquiry, NULL, blame.all_ns);
    if (!blame.function || !gain_matters(inquiry, gain))
        return;
    const Cost *cost = &blame.function->cost;
    FunctionSource source = function_source(blame.function);
    Culprit culprit = {blame.function->name, source.file, source.line};
    inquiry_report(
        inquiry,
        (Finding){
            "not-inlined", culprit, gain,
            inquiry_text(
                inquiry, "%s is called %s times from other files, and takes only %.1f ns a call.",
                inquiry_name(inquiry, culprit), inquiry_count(inquiry, (double)cost->calls),
                (double)cost->total_ns / (double)cost->calls),
            "Let the compiler inline it: compile and link with -flto, or define it in a header.",
            inquiry_command(inquiry, "callers", culprit.function)});
}
