#include "profile/tree.h"

#include "profile/internals.h"

// Past either limit a new path hangs under the root, as the runtime does at its own cap.
enum { MAX_PATHS = 1200000, MAX_DEPTH = 20000 };

static CallPath *find_ancestor(CallPath *path, const Function *function)
{
    while (path && path->function != function)
        path = path->parent;
    return path;
}

static CallPath *add_path(Profile *profile, CallPath *parent, Function *function)
{
    CallPath *path = g_new0(CallPath, 1);
    path->index = profile->paths->len;
    path->depth = parent ? parent->depth + 1 : 0;
    path->function = function;
    path->parent = parent;
    path->recurses_to = function->has_path ? find_ancestor(parent, function) : NULL;
    function->has_path = true;
    g_ptr_array_add(profile->paths, path);
    pair_map_add(&profile->internals->paths, parent, (uintptr_t)function, path);
    return path;
}

void tree_init(Profile *profile)
{
    profile->paths = g_ptr_array_new_with_free_func(g_free);
    profile->root = add_path(profile, NULL, profile->functions->pdata[0]);
}

CallPath *tree_child(Profile *profile, CallPath *parent, Function *function)
{
    ProfileInternals *internals = profile->internals;
    CallPath *child = pair_map_find(&internals->paths, parent, (uintptr_t)function);
    if (child || !function)
        return child;
    if (parent->depth == 0 || (profile->paths->len < MAX_PATHS && parent->depth < MAX_DEPTH))
        return internals->merged ? NULL : add_path(profile, parent, function);

    child = tree_child(profile, profile->root, function);
    if (child && !internals->merged)
        child->cost.flags |= COST_FOLDED;
    return child;
}

static gint cheapest_first(gconstpointer a, gconstpointer b)
{
    const CallPath *one = *(CallPath *const *)a;
    const CallPath *other = *(CallPath *const *)b;
    if (one->cost.total_ns != other->cost.total_ns)
        return one->cost.total_ns < other->cost.total_ns ? -1 : 1;
    if (one->cost.calls != other->cost.calls)
        return one->cost.calls < other->cost.calls ? -1 : 1;
    return one->index > other->index ? -1 : 1;
}

static void link_to_parent(CallPath *path)
{
    path->next_sibling = path->parent->first_child;
    path->parent->first_child = path;
}

void tree_link(Profile *profile)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        function->is_empty = !(function->cost.flags & COST_COUNTED);
    }
    // A parent precedes its children, so going backwards it has them all when its turn comes.
    for (unsigned i = profile->paths->len; i-- > 0;) {
        CallPath *path = profile->paths->pdata[i];
        if (path->first_child && path->first_child->next_sibling) {
            g_ptr_array_set_size(children, 0);
            for (; path->first_child; path->first_child = path->first_child->next_sibling)
                g_ptr_array_add(children, path->first_child);
            g_ptr_array_sort(children, cheapest_first);
            for (unsigned j = 0; j < children->len; j++)
                link_to_parent(children->pdata[j]);
        }
        path->is_empty = path->parent && !path->first_child && !path->cost.total_ns &&
                         !(path->cost.flags & COST_COUNTED);
        path->function->is_empty &= path->is_empty;
        if (path->parent && !path->is_empty)
            link_to_parent(path);
    }
}

const CallPath *call_path_next(const CallPath *path, bool descend)
{
    if (descend && path->first_child)
        return path->first_child;
    while (path && !path->next_sibling)
        path = path->parent;
    return path ? path->next_sibling : NULL;
}
