#include "runtime/record/tree.h"

// A table grows rather than let two keys share a slot, until it is this sparse.
enum { MOST_SLOTS_PER_CHILD = 16, LONGEST_NAME = 4096 };

// Matches no function, yet does not end a search as an empty slot does.
enum { RETIRED_KEY = 1 };

uint64_t tree_most_paths = 1000000;
static uint64_t paths;

static struct node no_child;
static struct node *no_children[] = {&no_child};

static void init_node(struct node *node)
{
    node->target = node;
    node->children = no_children;
}

void tree_init(struct tree *tree)
{
    init_node(&tree->root);
    init_node(&tree->folded);
    tree->last = &tree->root;
    tree->size = 1;
}

static size_t slot_count(const struct node *node)
{
    return node->child_mask / sizeof(struct node *) + 1;
}

static bool grow_table(struct tree *tree, struct node *parent)
{
    size_t slots = slot_count(parent) * 4;
    struct node grown;
    grown.children = arena_allocate(&tree->arena, slots * sizeof(struct node *));
    grown.child_mask = (slots - 1) * sizeof(struct node *);
    if (!grown.children)
        return false;
    for (size_t i = 0; i < slots; i++)
        grown.children[i] = &no_child;
    for (size_t i = 0; i < slot_count(parent); i++) {
        struct node *child = parent->children[i];
        if (child->callee.key > RETIRED_KEY)
            *tree_slot(&grown, child->callee.key) = child;
    }
    // An interrupted hook may pair the old mask with the new table, but never the reverse.
    parent->children = grown.children;
    __atomic_store_n(&parent->child_mask, grown.child_mask, __ATOMIC_RELEASE);
    return true;
}

static bool is_half_full(const struct node *parent)
{
    return 2 * ((size_t)parent->child_count + 1) > slot_count(parent);
}

static bool wants_more_slots(const struct node *parent, uintptr_t key)
{
    if (is_half_full(parent))
        return true;
    size_t home = (((uint32_t)key >> 1) & parent->child_mask) / sizeof(struct node *);
    return parent->children[home] != &no_child &&
           slot_count(parent) < MOST_SLOTS_PER_CHILD * (size_t)parent->child_count;
}

static bool link_child(struct tree *tree, struct node *parent, struct node *child)
{
    if (wants_more_slots(parent, child->callee.key) && !grow_table(tree, parent))
        return false;
    *tree_slot(parent, child->callee.key) = child;
    parent->child_count++;
    return true;
}

// The caller's text may be gone by the time that the profile is written.
static const char *copy_name(struct tree *tree, const char *name)
{
    size_t length = 0;
    while (name[length] && length < LONGEST_NAME)
        length++;
    char *copy = arena_allocate(&tree->arena, length + 1);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = name[i];
    return copy ? copy : "";
}

static struct node *find_ancestor(struct node *node, uintptr_t key)
{
    while (node && node->callee.key != key)
        node = node->parent;
    return node;
}

// `holder` is the node whose table gets the new one.
static struct node *add_node(struct tree *tree, struct node *holder, const struct callee *callee)
{
    struct node *node = arena_allocate(&tree->arena, sizeof *node);
    if (!node)
        return NULL;
    init_node(node);
    node->callee = *callee;
    if (callee->kind != NODE_FUNCTION)
        node->callee.name = copy_name(tree, callee->name);
    node->index = tree->size;
    node->parent = holder;
    struct node *ancestor = find_ancestor(holder, callee->key);
    if (holder == &tree->folded) {
        node->parent = &tree->root;
        node->flags = NODE_FOLDED;
    } else if (ancestor) {
        node->target = ancestor;
        node->flags = NODE_RECURSIVE;
    }
    if (!link_child(tree, holder, node))
        return NULL;
    tree->last->next = node;
    tree->last = node;
    __atomic_store_n(&tree->size, node->index + 1, __ATOMIC_RELEASE);
    return node;
}

struct node *tree_child(struct tree *tree, struct node *parent, const struct callee *callee)
{
    struct node *child = tree_find(parent, callee->key);
    if (child)
        return child;
    if (__atomic_load_n(&paths, __ATOMIC_RELAXED) < tree_most_paths) {
        __atomic_fetch_add(&paths, 1, __ATOMIC_RELAXED);
        return add_node(tree, parent, callee);
    }
    child = tree_find(&tree->folded, callee->key);
    if (!child)
        child = add_node(tree, &tree->folded, callee);
    // Letting the hooks find it must not cost memory for every old path.
    if (child && (parent->flags & NODE_FOLDED || !is_half_full(parent)))
        link_child(tree, parent, child);
    return child;
}

struct node *tree_copy_path(struct tree *tree, const struct node *original)
{
    if (!original->parent)
        return &tree->root;
    struct node *parent = tree_copy_path(tree, original->parent);
    struct node *copy = tree_child(tree, parent, &original->callee);
    return copy ? copy : parent;
}

void tree_retire_module(struct tree *tree, const struct module *module)
{
    struct node *node = &tree->root;
    for (uint32_t left = tree_size(tree); left; left--, node = node->next) {
        if (node->callee.kind == NODE_FUNCTION && node->callee.module == module) {
            node->fast_key = 0;
            node->callee.key = RETIRED_KEY;
        }
    }
}
