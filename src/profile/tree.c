#include "profile/internals.h"

// Past either limit a new path hangs under the root, as the runtime does at its own cap.
enum { MAX_PATHS = 1200000, MAX_DEPTH = 20000 };

static guint hash_path(gconstpointer key)
{
    const struct call_path *path = key;
    return hash_pair((uintptr_t)path->parent, (uintptr_t)path->function);
}

static gboolean paths_equal(gconstpointer a, gconstpointer b)
{
    const struct call_path *one = a, *other = b;
    return one->parent == other->parent && one->function == other->function;
}

static struct call_path *find_ancestor(struct call_path *path, const struct function *function)
{
    while (path && path->function != function)
        path = path->parent;
    return path;
}

static struct call_path *add_path(struct profile *profile, struct call_path *parent,
                                  struct function *function)
{
    struct function_record *record = (struct function_record *)function;
    struct call_path *path = g_malloc0(sizeof(struct path_record));
    path->index = profile->paths->len;
    path->depth = parent ? parent->depth + 1 : 0;
    path->function = function;
    path->parent = parent;
    // The runtime folds recursion by address; with clones merged, more of it shows.
    path->recurses_to = record->has_path ? find_ancestor(parent, function) : NULL;
    record->has_path = true;
    g_ptr_array_add(profile->paths, path);
    g_hash_table_add(profile->internals->paths, path);
    return path;
}

void tree_init(struct profile *profile)
{
    profile->paths = g_ptr_array_new_with_free_func(g_free);
    profile->internals->paths = g_hash_table_new(hash_path, paths_equal);
    profile->root = add_path(profile, NULL, profile->functions->pdata[0]);
}

// NULL only for a path that is new after the merge.
static struct call_path *find_child(struct profile *profile, struct call_path *parent,
                                    struct function *function)
{
    struct profile_internals *internals = profile->internals;
    struct call_path key;
    key.parent = parent;
    key.function = function;
    struct call_path *child = g_hash_table_lookup(internals->paths, &key);
    if (child)
        return child;
    if (parent->depth == 0 || (profile->paths->len < MAX_PATHS && parent->depth < MAX_DEPTH))
        return internals->merged ? NULL : add_path(profile, parent, function);

    child = find_child(profile, profile->root, function);
    if (child && !internals->merged) {
        child->cost.flags |= NODE_FOLDED;
        internals->paths_folded = true;
    }
    return child;
}

static bool continues_call(const struct site *caller, const struct site *callee)
{
    return caller && caller->function == callee->function && caller->symbol && callee->symbol &&
           symbols_call_continues(caller->symbol, callee->symbol);
}

// A source that marks a whole function, as PROFWRAP_FUNCTION() does, makes a region of its name.
static bool repeats_function(const MappedFile *mapped, const struct file_thread *thread,
                             const struct profile_node *node, const struct site *caller)
{
    if (node->kind != NODE_REGION || !caller || caller->function->kind != NODE_FUNCTION ||
        node->calls != thread->nodes[node->parent].calls)
        return false;
    const char *full = caller->function->name, *name = mapped->names[node->owner];
    for (const char *at = full; *at && (at = strstr(at, name)); at++)
        if ((at == full || strchr(": ", at[-1])) && strchr("(<[", at[strlen(name)]))
            return true;
    return false;
}

struct node_mapping *tree_map_thread(const MappedFile *mapped, const struct file_thread *thread)
{
    struct node_mapping *mappings = g_new(struct node_mapping, thread->node_count);
    mappings[0] = (struct node_mapping){.timed = mapped->profile->root};
    for (size_t i = 1; i < thread->node_count; i++) {
        const struct node_mapping *parent = &mappings[thread->nodes[i].parent];
        if (repeats_function(mapped, thread, &thread->nodes[i], parent->site)) {
            mappings[i] = (struct node_mapping){parent->site, NULL, parent->timed};
            continue;
        }
        const struct site *site = catalog_find_site(mapped, &thread->nodes[i]);
        struct call_path *path = NULL;
        if (site && !continues_call(parent->site, site))
            path = find_child(mapped->profile, parent->timed, site->function);
        mappings[i] = (struct node_mapping){site, path, parent->timed};
        if (path)
            mappings[i].timed = path->recurses_to ? path->recurses_to : path;
    }
    return mappings;
}

static gint cheapest_first(gconstpointer a, gconstpointer b)
{
    const struct call_path *one = *(struct call_path *const *)a;
    const struct call_path *other = *(struct call_path *const *)b;
    if (one->cost.total_ns != other->cost.total_ns)
        return one->cost.total_ns < other->cost.total_ns ? -1 : 1;
    if (one->cost.calls != other->cost.calls)
        return one->cost.calls < other->cost.calls ? -1 : 1;
    return one->index > other->index ? -1 : 1;
}

static void link_to_parent(struct call_path *path)
{
    path->next_sibling = path->parent->first_child;
    path->parent->first_child = path;
}

void tree_link(struct profile *profile)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    // A parent precedes its children, so going backwards it has them all when its turn comes.
    for (unsigned i = profile->paths->len; i-- > 0;) {
        struct call_path *path = profile->paths->pdata[i];
        if (path->first_child && path->first_child->next_sibling) {
            g_ptr_array_set_size(children, 0);
            for (; path->first_child; path->first_child = path->first_child->next_sibling)
                g_ptr_array_add(children, path->first_child);
            g_ptr_array_sort(children, cheapest_first);
            for (unsigned j = 0; j < children->len; j++)
                link_to_parent(children->pdata[j]);
        }
        if (path->parent)
            link_to_parent(path);
    }
}

const struct call_path *call_path_next(const struct call_path *path, bool descend)
{
    if (descend && path->first_child)
        return path->first_child;
    while (path && !path->next_sibling)
        path = path->parent;
    return path ? path->next_sibling : NULL;
}
