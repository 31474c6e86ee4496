// allocation: much time in malloc, free and their kin.
#include "analysis/findings/blame.h"

#include <string.h>

// How libstdc++ and libc++ move a vector to a larger block.
static bool grows_vector(const CallPath *path)
{
    const char *name = path ? path->function->name : "";
    return strstr(name, ">::_M_realloc_") || strstr(name, "_back_slow_path<");
}

// The kernel's work for them, such as unmapping, is the matter of page-faults.
static double allocator_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    bool allocates = function_is_allocator(path->function) || grows_vector(path) ||
                     (path->function->kind == KIND_LIBRARY && grows_vector(path->parent));
    return allocates ? (double)path->cost.self_ns : 0;
}

void rule_allocation(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, allocator_time);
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
