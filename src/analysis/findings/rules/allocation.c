// allocation: much time in malloc, free and their kin.
#include "analysis/findings/blame.h"
#include "analysis/memory.h"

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
static double allocator_time(const CallPath *path)
{
    bool allocates = function_is_allocator(path->function) || grows_container(path) ||
                     (path->function->kind == KIND_LIBRARY && grows_container(path->parent));
    return allocates ? (double)path->cost.self_ns : 0;
}

static double string_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    static const char *const parts[] = {"append",  "assign",    "replace",
                                        "reserve", "push_back", NULL};
    const Function *function = path->function;
    bool builds = function->kind == KIND_LIBRARY && strstr(function->name, "::basic_string<") &&
                  has_any(function->name, parts);
    return builds ? (double)path->cost.self_ns : 0;
}

// Samples do not show the allocator within the C++ library's string functions. Returns the function
// with the most time in those if it allocates often enough to explain that time, or else NULL.
static const Function *string_builder(Inquiry *inquiry)
{
    Blame blame = blame_find(inquiry, string_time);
    if (!blame.function || blame.ns < LEAST_GAIN * inquiry->work_ns || inquiry->is_large)
        return NULL;
    g_autoptr(Memory) memory = memory_of(inquiry->profile, NULL);
    for (guint i = 0; i < memory->functions->len; i++) {
        const HeapUser *user = &g_array_index(memory->functions, HeapUser, i);
        if (user->place.function == blame.function &&
            (double)user->use.allocations * STRING_ALLOCATION_NS >= blame.ns)
            return blame.function;
    }
    return NULL;
}

// A function that stops allocating also saves the freeing, wherever that happens.
static Blame blame_allocating(Inquiry *inquiry)
{
    static const char *const freeing[] = {"free", "operator delete", NULL};
    const Function *builder = string_builder(inquiry);
    double *all_times = blame_new_times(inquiry), *getting_times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        const CallPath *owner =
            builder && string_time(inquiry, path) ? blame_owner(inquiry, path) : NULL;
        all_times[i] =
            owner && owner->function == builder ? string_time(inquiry, path) : allocator_time(path);
        getting_times[i] =
            all_times[i] && !has_any(path->function->name, freeing) ? all_times[i] : 0;
    }
    Blame all = blame_of_times(inquiry, all_times),
          getting = blame_of_times(inquiry, getting_times);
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
