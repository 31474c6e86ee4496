// One thread's tree of call paths. Only that thread changes it, and nothing is ever freed, so the
// writer may read it from another thread at any moment.
#pragma once

#include "format/profile_format.h"
#include "runtime/record/arena.h"

#include <stdbool.h>
#include <stdint.h>

// A function's key is its start, or lies after a call of 5 or 6 bytes and perhaps an endbr64,
// or a nested function's push and pop, or both.
static const uint8_t key_offsets[] = {0, 5, 6, 9, 10, 13, 14};

// What was called.
struct callee {
    uintptr_t key;  // what the hooks look up; a hash or an address for the named kinds
    uintptr_t site; // for a function, where its entry hook returns to
    union {
        struct module *module; // of a function
        const char *name;      // of the other kinds
    };
    enum profile_node_kind kind;
};

// A node's entry in its parent's table: all that the hooks need, so that a call touches one cache
// line. A table that grows leaves its old slots with no key, but otherwise readable.
struct slot {
    // 0 if empty. Unless calls are short it has KEY_TIMED, so that the hooks do not find it.
    uintptr_t key;
    uint64_t calls;
    struct slot *children; // open addressing, by key; an outdated table if the node is recursive
    uint32_t child_mask;   // of a byte offset into `children`
    uint32_t index;        // of the node
};

#define KEY_TIMED (UINT64_C(1) << 63)

struct node {
    struct slot *slot;
    struct node *target; // where a call goes on: this node, or the ancestor that it re-enters
    struct callee callee;
    uint64_t own_ticks; // while this was the innermost timed call
    uint32_t index, child_count;
    uint16_t flags; // enum profile_node_flags
    uint8_t batch_calls;
    uint32_t last_sample; // the number of the last sample taken in a call of it
    uint64_t bytes_out, bytes_in;
    struct node *parent;
    uint64_t batch_start, batch_ticks;
    uint64_t timed_calls, usual_ticks; // the latter per call, when it proved short
    uint64_t calls_at_last_sample, calls_at_last_review;
    uint64_t overhead_ns; // CPU time of the samples that fell in the hooks while it was the owner
    uint64_t *counters;   // hardware events while it was the owner, or NULL
};

struct tree {
    struct node **nodes; // by index; the root is the first, and a parent precedes its children
    uint32_t size, capacity;
    struct node root;
    struct node folded; // not a path: holds the nodes made once the cap was reached
    struct slot root_slot, folded_slot;
    struct node *first_nodes[64];
    struct arena arena;
};

// The cap on the paths of all threads together.
extern uint64_t tree_most_paths;

void tree_init(struct tree *tree);

static inline bool node_is_library_call(const struct node *node)
{
    enum profile_node_kind kind = node->callee.kind;
    return kind == NODE_MPI || kind == NODE_IO || kind == NODE_WAIT;
}

// Whether its calls are only counted, not timed.
static inline bool node_is_short(const struct node *node)
{
    return !(node->slot->key & KEY_TIMED);
}

// The slot that has this key, or the empty one where it belongs.
static inline struct slot *slot_find(const struct slot *parent, uintptr_t key)
{
    for (uint32_t offset = 2 * key;; offset += sizeof *parent) {
        struct slot *slot = &parent->children[(offset & parent->child_mask) / sizeof *slot];
        if ((slot->key & ~KEY_TIMED) == key || !slot->key)
            return slot;
    }
}

// The child with this key, or NULL.
static inline struct node *tree_find(const struct tree *tree, const struct node *parent,
                                     uintptr_t key)
{
    const struct slot *slot = slot_find(parent->slot, key);
    return slot->key ? tree->nodes[slot->index] : NULL;
}

// Gives a slot the table of another.
static inline void slot_share_children(struct slot *slot, const struct slot *source)
{
    // An interrupted hook may pair the old mask with the new table, but never the reverse.
    slot->children = source->children;
    __atomic_store_n(&slot->child_mask, source->child_mask, __ATOMIC_RELEASE);
}

// The child for this callee, made if need be. NULL when memory runs out.
struct node *tree_child(struct tree *tree, struct node *parent, const struct callee *callee);

// The node in `tree` with the same path as one of another tree.
struct node *tree_copy_path(struct tree *tree, const struct node *original);

// Makes a module's nodes unfindable, since other code now has its addresses.
void tree_retire_module(struct tree *tree, const struct module *module);

// For loops over a tree that its thread may be adding to.
static inline uint32_t tree_size(const struct tree *tree)
{
    return __atomic_load_n(&tree->size, __ATOMIC_ACQUIRE);
}
