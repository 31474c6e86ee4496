// One thread's tree of the calls that hooks and wrappers saw. A node is a path, or a site from
// which a path was entered; format/profile_format.h describes both.
#pragma once

#include "runtime/record/functions.h"
#include "runtime/record/metrics.h"
#include "runtime/record/table.h"

// What was called.
typedef struct {
    uintptr_t key;      // the address of a Function or a ProfwrapCallee, or a region's hash
    Function *function; // NULL for the kinds that have a name
    const char *name;
    ProfileNodeKind kind;
} Callee;

// In place of the address after a call instruction.
enum { SITE_UNKNOWN, SITE_COUNTED, SITE_FOLDED };

typedef struct Node {
    Entry entry;
    struct Node *parent;
    uintptr_t site;
    Callee callee;
    struct Node *target; // the path on which a call goes on
    uint64_t calls, timed_calls, timed_ticks;
    uint64_t owned_ticks; // while this was the innermost timed call
    Value *values;
    void *attached;            // for the source that wraps the call
    const Module *site_module; // NULL unless the site is in a file whose symbols are kept
    uint64_t first_start;      // the tick at which its first timed call began
    bool reports_calls;        // to the sources' `call_ended`
    // Of a path only.
    struct Node *entered_by; // the node of its outermost active call, or of the latest one
    uint64_t *counters;      // see counters.h
    uint32_t depth;
} Node;

typedef struct {
    Table nodes; // the root is the first, and both a parent and a target precede a node
    Node root;
    bool has_folded;
} Tree;

// The cap on the paths of all threads together.
extern uint64_t tree_most_paths;

bool tree_init(Tree *tree, Arena *arena);

static inline Callee callee_of_function(Function *function)
{
    return (Callee){(uintptr_t)function, function, NULL, NODE_FUNCTION};
}

static inline bool node_is_library_call(const Node *node)
{
    ProfileNodeKind kind = node->callee.kind;
    return kind != NODE_FUNCTION && kind != NODE_ROOT && kind != NODE_REGION;
}

static inline bool node_is_recursive(const Node *node)
{
    return node->target->parent != node->parent;
}

static inline Node *tree_find(const Tree *tree, const Node *parent, uintptr_t key, uintptr_t site)
{
    Node *node = (Node *)table_bucket(&tree->nodes, table_hash((uintptr_t)parent, key, site));
    while (node && (node->parent != parent || node->site != site || node->callee.key != key))
        node = (Node *)node->entry.next_in_bucket;
    return node;
}

// The path itself or its ancestor that has this key, or NULL.
Node *tree_find_ancestor(Node *path, uintptr_t key);

// The node that counts calls from this site of the path `parent`, made if need be. NULL when memory
// runs out.
Node *tree_child(Tree *tree, Arena *arena, Node *parent, const Callee *callee, uintptr_t site);

// The node in `tree` that matches one of another tree.
Node *tree_copy_node(Tree *tree, Arena *arena, const Node *original);
