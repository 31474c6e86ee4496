// One thread's tree of call paths. Only that thread changes it, and nothing is ever freed, so the
// writer may read it from another thread at any moment.
#pragma once

#include "format/profile_format.h"
#include "runtime/record/arena.h"

#include <stdbool.h>
#include <stdint.h>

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

struct node {
    // The hooks read these; see hooks/layout.h.
    uintptr_t fast_key;  // the key if the hooks may count a call themselves, else 0
    struct node *target; // where the call goes on: this node, or the ancestor that it re-enters
    uint64_t calls;
    struct node **children; // open addressing, by key
    uintptr_t child_mask;   // of a byte offset into `children`
    struct callee callee;

    struct node *parent, *next; // `next` is in order of creation
    uint32_t index, child_count;
    uint16_t flags; // enum profile_node_flags
    bool is_short;  // only counted, not timed
    uint8_t batch_calls;
    uint32_t last_sample; // the serial number of the last sample taken in a call of it
    uint64_t batch_start, batch_ticks;
    uint64_t timed_calls, usual_ticks; // the latter per call, when it proved short
    uint64_t calls_at_last_sample, calls_at_last_review;

    uint64_t own_ticks;   // while this was the innermost timed call
    uint64_t overhead_ns; // CPU time of the samples that fell in the hooks meanwhile
    uint64_t bytes_out, bytes_in;
    uint64_t *counters; // hardware events meanwhile, or NULL
};

struct tree {
    struct node root;
    struct node folded; // not a path: holds the nodes made once the cap was reached
    struct node *last;
    uint32_t size; // nodes from `root` on that are complete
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

static inline struct node **tree_slot(const struct node *parent, uintptr_t key)
{
    for (uintptr_t offset = (uint32_t)key >> 1;; offset += sizeof(struct node *)) {
        struct node **slot = &parent->children[(offset & parent->child_mask) / sizeof *slot];
        if ((*slot)->callee.key == key || !(*slot)->callee.key)
            return slot;
    }
}

// The child with this key, or NULL.
static inline struct node *tree_find(const struct node *parent, uintptr_t key)
{
    struct node *child = *tree_slot(parent, key);
    return child->callee.key ? child : NULL;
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
