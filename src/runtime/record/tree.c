#include "runtime/record/tree.h"

enum { LONGEST_NAME = 4096 };

uint64_t tree_most_paths = 1000000;
static uint64_t paths;

bool tree_init(Tree *tree, Arena *arena)
{
    tree->root.target = tree->root.entered_by = &tree->root;
    return table_add(&tree->nodes, arena, &tree->root.entry, 0);
}

Node *tree_find_ancestor(Node *path, uintptr_t key)
{
    while (path && path->callee.key != key)
        path = path->parent;
    return path;
}

// Without a target, the node is a path.
static Node *add_node(Tree *tree, Arena *arena, Node *parent, const Callee *callee, uintptr_t site,
                      Node *target)
{
    Node *node = arena_allocate(arena, sizeof *node);
    if (!node)
        return NULL;
    node->parent = parent;
    node->site = site;
    node->site_module = site > SITE_FOLDED ? modules_find(site - 1) : NULL;
    node->callee = target ? target->callee : *callee;
    node->target = target ? target : node;
    node->entered_by = node;
    node->depth = parent->depth + 1;
    if (!target) {
        __atomic_fetch_add(&paths, 1, __ATOMIC_RELAXED);
        // The caller's text may be gone by the time that the profile is written.
        if (callee->name)
            node->callee.name = arena_copy_text(arena, callee->name, LONGEST_NAME);
    }
    uint32_t hash = table_hash((uintptr_t)parent, callee->key, site);
    return table_add(&tree->nodes, arena, &node->entry, hash) ? node : NULL;
}

static Node *folded_path(Tree *tree, Arena *arena, const Callee *callee)
{
    tree->has_folded = true;
    Node *path = tree_find(tree, &tree->root, callee->key, SITE_FOLDED);
    return path ? path : add_node(tree, arena, &tree->root, callee, SITE_FOLDED, NULL);
}

Node *tree_child(Tree *tree, Arena *arena, Node *parent, const Callee *callee, uintptr_t site)
{
    Node *node = tree_find(tree, parent, callee->key, site);
    if (node)
        return node;
    node = tree_find(tree, parent, callee->key, SITE_UNKNOWN);
    Node *target = node ? node->target : tree_find_ancestor(parent, callee->key);
    if (!target && __atomic_load_n(&paths, __ATOMIC_RELAXED) >= tree_most_paths)
        return folded_path(tree, arena, callee);
    if (!target) {
        target = add_node(tree, arena, parent, callee, SITE_UNKNOWN, NULL);
        if (!target || site == SITE_UNKNOWN)
            return target;
    }
    return add_node(tree, arena, parent, callee, site, target);
}

Node *tree_copy_node(Tree *tree, Arena *arena, const Node *original)
{
    if (!original->parent)
        return &tree->root;
    Node *parent = tree_copy_node(tree, arena, original->parent)->target;
    uintptr_t site = original->site == SITE_FOLDED ? SITE_UNKNOWN : original->site;
    Node *copy = tree_child(tree, arena, parent, &original->callee, site);
    return copy ? copy : parent;
}
