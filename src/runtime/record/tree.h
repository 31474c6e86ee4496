// One thread's tree of call paths. Only that thread changes it, and nothing is ever freed, so the
// writer may read it from another thread at any moment.
#pragma once

#include "format/profile_format.h"
#include "runtime/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Module Module;

// A function's key is its start, or lies after a call of 5 or 6 bytes and perhaps an endbr64,
// or a nested function's push and pop, or both.
static const uint8_t key_offsets[] = {0, 5, 6, 9, 10, 13, 14};

// What was called.
typedef struct {
    uintptr_t key;  // what the hooks look up; a hash or an address for the named kinds
    uintptr_t site; // for a function, where its entry hook returns to
    union {
        Module *module;   // of a function
        const char *name; // of the other kinds
    };
    ProfileNodeKind kind;
} Callee;

// A node's entry in its parent's table: all that the hooks need, so that a call touches one cache
// line. A table that grows leaves its old slots with no key, but otherwise readable.
typedef struct Slot {
    // 0 if empty. Unless calls are short it has KEY_TIMED, so that the hooks do not find it.
    uintptr_t key;
    uint64_t calls;
    struct Slot *children; // open addressing, by key; an outdated table if the node is recursive
    uint32_t child_mask;   // of a byte offset into `children`
    uint32_t index;        // of the node
} Slot;

#define KEY_TIMED (UINT64_C(1) << 63)

typedef struct Node {
    Slot *slot;
    struct Node *target; // where a call goes on: this node, or the ancestor that it re-enters
    Callee callee;
    uint64_t own_ticks; // while this was the innermost timed call
    uint32_t index, child_count;
    uint16_t flags; // ProfileNodeFlags
    uint8_t batch_calls;
    uint32_t last_sample; // the number of the last sample taken in a call of it
    uint64_t bytes_out, bytes_in;
    struct Node *parent;
    uint64_t batch_start, batch_ticks;
    uint64_t timed_calls, usual_ticks; // the latter per call, when it proved short
    uint64_t calls_at_last_sample, calls_at_last_review;
    uint64_t overhead_ns; // CPU time of the samples that fell in the hooks while it was the owner
    uint64_t *counters;   // hardware events while it was the owner, or NULL
} Node;

typedef struct {
    Node **nodes; // by index; the root is the first, and a parent precedes its children
    uint32_t size, capacity;
    Node root;
    Node folded; // not a path: holds the nodes made once the cap was reached
    Slot root_slot, folded_slot;
    Node *first_nodes[64];
    Arena arena;
} Tree;

// The cap on the paths of all threads together.
extern uint64_t tree_most_paths;

void tree_init(Tree *tree);

static inline bool node_is_library_call(const Node *node)
{
    ProfileNodeKind kind = node->callee.kind;
    return kind == NODE_MPI || kind == NODE_IO || kind == NODE_WAIT;
}

// Whether its calls are only counted, not timed.
static inline bool node_is_short(const Node *node)
{
    return !(node->slot->key & KEY_TIMED);
}

// The slot that has this key, or the empty one where it belongs.
static inline Slot *slot_find(const Slot *parent, uintptr_t key)
{
    for (uint32_t offset = 2 * key;; offset += sizeof *parent) {
        Slot *slot = &parent->children[(offset & parent->child_mask) / sizeof *slot];
        if ((slot->key & ~KEY_TIMED) == key || !slot->key)
            return slot;
    }
}

// The child with this key, or NULL.
static inline Node *tree_find(const Tree *tree, const Node *parent, uintptr_t key)
{
    const Slot *slot = slot_find(parent->slot, key);
    return slot->key ? tree->nodes[slot->index] : NULL;
}

// Gives a slot the table of another.
static inline void slot_share_children(Slot *slot, const Slot *source)
{
    // An interrupted hook may pair the old mask with the new table, but never the reverse.
    slot->children = source->children;
    __atomic_store_n(&slot->child_mask, source->child_mask, __ATOMIC_RELEASE);
}

// The child for this callee, made if need be. NULL when memory runs out.
Node *tree_child(Tree *tree, Node *parent, const Callee *callee);

// The node in `tree` with the same path as one of another tree.
Node *tree_copy_path(Tree *tree, const Node *original);

// Makes a module's nodes unfindable, since other code now has its addresses.
void tree_retire_module(Tree *tree, const Module *module);

// For loops over a tree that its thread may be adding to.
static inline uint32_t tree_size(const Tree *tree)
{
    return __atomic_load_n(&tree->size, __ATOMIC_ACQUIRE);
}
