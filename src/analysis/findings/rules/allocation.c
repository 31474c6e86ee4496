// allocation: much time in malloc, free and their kin.
#include "analysis/findings/blame.h"

#include <string.h>

static bool has_any(const char *name, const char *const *parts)
{
    while (*parts && !strstr(name, *parts))
        parts++;
    return *parts;
}

// How libstdc++ and libc++ get a larger block for a vector or a string.
static bool grows_container(const CallPath *path)
{
    static const char *const parts[] = {">::_M_realloc_",
                                        "_back_slow_path<",
                                        ">::_M_construct",
                                        ">::_M_mutate",
                                        ">::_M_create",
                                        ">::__grow_by",
                                        NULL};
    return path && has_any(path->function->name, parts);
}

// The kernel's work for them, such as unmapping, is the matter of page-faults.
static double allocator_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    bool allocates = function_is_allocator(path->function) || grows_container(path) ||
                     (path->function->kind == KIND_LIBRARY && grows_container(path->parent));
    return allocates ? (double)path->cost.self_ns : 0;
}

static double getting_time(const Inquiry *inquiry, const CallPath *path)
{
    static const char *const freeing[] = {"free", "operator delete", NULL};
    double ns = allocator_time(inquiry, path);
    return ns && !has_any(path->function->name, freeing) ? ns : 0;
}

// A function that stops allocating also saves the freeing, wherever that happens.
static Blame blame_allocating(Inquiry *inquiry)
{
    Blame all = blame_find(inquiry, allocator_time), getting = blame_find(inquiry, getting_time);
    if (!getting.function)
        return all;
    getting.ns *= all.all_ns / getting.all_ns;
    getting.all_ns = all.all_ns;
    return getting;
}

void rule_allocation(Inquiry *inquiry)
{
    Blame blame = blame_allocating(inquiry);
    // One place can do without the allocator. For many, a faster one is the only cheap cure.
    bool is_local = blame.ns >= PARTIAL_CURE * blame.all_ns;
    Gain gain = is_local ? gain_of_saving(inquiry, blame.function, blame.ns)
                         : gain_of_saving(inquiry, NULL, PARTIAL_CURE * blame.all_ns);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = blame_culprit(inquiry, &blame);
    inquiry_report(
        inquiry, (Finding){"allocation", culprit, gain,
                           inquiry_text(inquiry, "allocating and freeing memory takes %s.",
                                        blame_text(inquiry, &blame, culprit)),
                           is_local ? "Allocate once and reuse the memory, reserve what will grow, "
                                      "or take it from a pool."
                                    : "Link a faster allocator, such as -ljemalloc or -ltcmalloc.",
                           NULL});
}
