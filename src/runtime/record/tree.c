#include "runtime/record/tree.h"

#include "runtime/record/trace.h"

// A table grows rather than let two keys share a slot, until it is this sparse.
enum { MOST_SLOTS_PER_CHILD = 8, LONGEST_NAME = 4096 };

// Matches no function, yet does not end a search as an empty slot does.
enum { RETIRED_KEY = 1 };

uint64_t tree_most_paths = 2000000;
static uint64_t paths;

static Slot no_children[1];

static void init_holder(Node *node, Slot *slot)
{
    node->target = node;
    node->slot = slot;
    slot->key = KEY_TIMED;
    slot->children = no_children;
}

void tree_init(Tree *tree)
{
    init_holder(&tree->root, &tree->root_slot);
    init_holder(&tree->folded, &tree->folded_slot);
    tree->nodes = tree->first_nodes;
    tree->capacity = sizeof tree->first_nodes / sizeof *tree->nodes;
    tree->nodes[0] = &tree->root;
    tree->size = 1;
}

static size_t slot_count(const Node *node)
{
    return node->slot->child_mask / sizeof(Slot) + 1;
}

static bool grow_table(Tree *tree, Node *parent)
{
    size_t old_count = slot_count(parent);
    Slot grown = {.child_mask = (2 * old_count - 1) * sizeof grown};
    grown.children = arena_allocate(&tree->arena, 2 * old_count * sizeof grown);
    if (!grown.children)
        return false;
    for (Slot *old = parent->slot->children; old_count; old_count--, old++) {
        if (!old->key)
            continue;
        if (old->key != RETIRED_KEY) {
            Slot *slot = slot_find(&grown, old->key & ~KEY_TIMED);
            *slot = *old;
            __atomic_store_n(&tree->nodes[slot->index]->slot, slot, __ATOMIC_RELEASE);
        }
        old->key = 0;
    }
    slot_share_children(parent->slot, &grown);
    return true;
}

static bool wants_more_slots(const Node *parent, uintptr_t key)
{
    const Slot *home = &parent->slot->children[key >> 4 & (slot_count(parent) - 1)];
    size_t children = parent->child_count + 1;
    return slot_count(parent) < (home->key ? MOST_SLOTS_PER_CHILD : 2) * children;
}

static bool make_room(Tree *tree, Node *parent, uintptr_t key)
{
    while (wants_more_slots(parent, key)) {
        if (!grow_table(tree, parent))
            return false;
    }
    if (tree->size < tree->capacity)
        return true;
    Node **nodes = arena_allocate(&tree->arena, 2 * tree->capacity * sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t i = 0; i < tree->size; i++)
        nodes[i] = tree->nodes[i];
    __atomic_store_n(&tree->nodes, nodes, __ATOMIC_RELEASE);
    tree->capacity *= 2;
    return true;
}

// The caller's text may be gone by the time that the profile is written.
static const char *copy_name(Tree *tree, const char *name)
{
    size_t length = 0;
    while (name[length] && length < LONGEST_NAME)
        length++;
    char *copy = arena_allocate(&tree->arena, length + 1);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = name[i];
    return copy ? copy : "";
}

static Node *find_ancestor(Node *node, uintptr_t key)
{
    while (node && node->callee.key != key)
        node = node->parent;
    return node;
}

// `holder` is the node whose table gets the new one.
static Node *add_node(Tree *tree, Node *holder, const Callee *callee)
{
    if (!make_room(tree, holder, callee->key))
        return NULL;
    Node *node = arena_allocate(&tree->arena, sizeof *node);
    if (!node)
        return NULL;
    node->target = node;
    node->callee = *callee;
    if (callee->kind != NODE_FUNCTION)
        node->callee.name = copy_name(tree, callee->name);
    node->index = tree->size;
    node->parent = holder;
    Node *ancestor = find_ancestor(holder, callee->key);
    if (holder == &tree->folded) {
        node->parent = &tree->root;
        node->flags = NODE_FOLDED;
    } else if (ancestor) {
        node->target = ancestor;
        node->flags = NODE_RECURSIVE;
    }
    node->slot = slot_find(holder->slot, callee->key);
    *node->slot = (Slot){callee->key | KEY_TIMED, 0, no_children, 0, node->index};
    // A function that calls itself owns the time either way; only a timeline would tell.
    if (ancestor == holder && callee->kind == NODE_FUNCTION && !trace_is_on)
        node->slot->key = callee->key;
    holder->child_count++;
    tree->nodes[node->index] = node;
    __atomic_store_n(&tree->size, node->index + 1, __ATOMIC_RELEASE);
    return node;
}

Node *tree_child(Tree *tree, Node *parent, const Callee *callee)
{
    Node *child = tree_find(tree, parent, callee->key);
    if (child)
        return child;
    if (__atomic_load_n(&paths, __ATOMIC_RELAXED) < tree_most_paths) {
        __atomic_fetch_add(&paths, 1, __ATOMIC_RELAXED);
        return add_node(tree, parent, callee);
    }
    child = tree_find(tree, &tree->folded, callee->key);
    return child ? child : add_node(tree, &tree->folded, callee);
}

Node *tree_copy_path(Tree *tree, const Node *original)
{
    if (!original->parent)
        return &tree->root;
    Node *parent = tree_copy_path(tree, original->parent);
    Node *copy = tree_child(tree, parent, &original->callee);
    return copy ? copy : parent;
}

void tree_retire_module(Tree *tree, const Module *module)
{
    for (uint32_t i = 0, size = tree_size(tree); i < size; i++) {
        Node *node = tree->nodes[i];
        if (node->callee.kind == NODE_FUNCTION && node->callee.module == module)
            node->slot->key = node->callee.key = RETIRED_KEY;
    }
}
