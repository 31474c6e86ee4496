// Divides a thread's time among its stacks and call sites. This is the only place that does so. It
// is arithmetic on one thread of one file, and knows nothing of functions.
//
// The clock tells exactly for how long each node was the owner: the innermost timed call. Less what
// was blocked or pre-empted, that is time on a processor. It is divided among the stacks that were
// sampled under this owner, in proportion to their user and system time. An owner without samples
// keeps it all.
//
// A wrapped call (MPI, I/O, a wait) keeps its blocked, pre-empted and kernel time, and gives up
// only what was sampled in the profiler or in callbacks. The rest is divided among its sites by
// their exact times, and then among the stacks that led to each.
#pragma once

#include "profile/stored.h"

typedef enum {
    SHARE_OWN,         // running in that code; for a wrapped call, all its time
    SHARE_KERNEL,      // running in the kernel on its behalf,
    SHARE_PAGE_FAULTS, // which was busy with page faults
    SHARE_BLOCKED,     // asleep outside wrapped calls
    SHARE_PROFILER,
} ShareKind;

typedef struct {
    ShareKind kind;
    bool of_stack; // `index` is that of a stack, and not of the node through which calls entered
    uint32_t index;
    uint32_t owner;
    // The node whose exact time samples divided to give this share and others, or PROFILE_NONE.
    uint32_t pool;
    uint64_t ns;
    uint64_t cpu_ns;
    uint64_t samples;
    double squares; // the sum over those samples of the square of the time that each stands for
} Share;

typedef struct {
    GArray *shares;        // those of one pool are adjacent
    uint64_t preempted_ns; // outside MPI and waits; with the shares, it adds up to the owned time
    uint64_t io_preempted_ns;  // the part of that within I/O calls
    uint64_t io_unfinished_ns; // in I/O calls that have not ended
} Shares;

// `metrics` are the file's.
Shares shares_divide(const FileThread *thread, const GArray *metrics);
void shares_clear(Shares *shares);

// Whether the values of nodes and stacks for this metric are used up by the division.
bool shares_use_metric(const char *name);

// The variance of a part of a pool. With samples of equal weight, it is the binomial one.
double shares_variance(double part_ns, double part_squares, double pool_ns, double pool_squares);

// Whether calls through this node enter its target from the target's parent, with hooks: it is no
// recursion, no way into a folded path, and no bare counter.
static inline bool node_is_entrance(const FileThread *thread, uint32_t index)
{
    const ProfileNode *node = &thread->nodes[index];
    return index == 0 ||
           (node->parent == thread->nodes[node->target].parent && !(node->flags & NODE_COUNTED));
}
