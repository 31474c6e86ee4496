#include "analysis/call_graph.h"

static guint hash_edge(gconstpointer key)
{
    const CallEdge *edge = key;
    return edge->caller->index * 0x9e3779b1 + edge->callee->index;
}

static gboolean edges_equal(gconstpointer a, gconstpointer b)
{
    const CallEdge *one = a, *other = b;
    return one->caller == other->caller && one->callee == other->callee;
}

GPtrArray *call_graph_edges(const Work *work, const Function *function)
{
    GPtrArray *edges = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_edge, edges_equal);
    for (unsigned i = 1; i < work->profile->paths->len; i++) {
        const CallPath *call = work->profile->paths->pdata[i];
        CallEdge key = {call->parent->function, call->function, .only_recursive = true};
        if (call->is_empty || (function && key.caller != function && key.callee != function))
            continue;
        CallEdge *edge = g_hash_table_lookup(known, &key);
        if (!edge) {
            edge = g_memdup2(&key, sizeof key);
            g_hash_table_add(known, edge);
            g_ptr_array_add(edges, edge);
        }
        Cost own_work = work_of_path(work, call);
        cost_add(&edge->cost, &call->cost);
        cost_add(&edge->work, &own_work);
        edge->only_recursive &= call->recurses_to != NULL;
    }
    return edges;
}

uint64_t *call_graph_own_ns(const Work *work)
{
    const Profile *profile = work->profile;
    uint64_t *by_function = g_new0(uint64_t, profile->functions->len);
    g_autofree uint64_t *by_path = g_new0(uint64_t, profile->paths->len);
    for (unsigned i = profile->paths->len; --i > 0;) {
        const CallPath *path = profile->paths->pdata[i];
        by_path[i] += work_of_path(work, path).self_ns;
        by_function[path->function->index] += by_path[i];
        if (path->function->kind != KIND_FUNCTION && function_is_busy(path->function))
            by_path[path->parent->index] += by_path[i];
    }
    return by_function;
}
