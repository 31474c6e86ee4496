// Finds the merged call paths of one thread's stacks and call sites, and divides the calls of each
// site among its paths.
//
// A stack has one path. A site may have several: its parent may itself have been reached through
// different inlined functions, and functions without hooks may lie between the two. Its calls are
// then divided as the stacks and the first calls suggest; see place_hooked_site() and
// place_counted_site().
#pragma once

#include "profile/callers.h"
#include "profile/shares.h"

// Where some of a node's calls went.
typedef struct {
    CallPath *counted; // gets the calls; NULL if they only go on with the caller's call
    CallPath *path;    // gets the time and the callees; in a recursion, an ancestor of `counted`
    uint64_t calls;
    uint64_t weight;
} Place;

typedef struct {
    const Place *places;
    size_t count;
    bool estimated; // how the calls are divided is not known for sure
} Places;

// For dividing something else among places: as the calls are, or all to the first if there are
// none.
static inline uint64_t places_weight(Places places)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < places.count; i++)
        calls += places.places[i].calls;
    return calls ?: 1;
}

static inline uint64_t place_weight(Places places, size_t index)
{
    uint64_t calls = places.places[index].calls;
    if (index > 0 || calls > 0)
        return calls;
    for (size_t i = 1; i < places.count; i++)
        if (places.places[i].calls)
            return 0;
    return 1;
}

typedef struct Placement Placement;

// `callers` is the file's.
Placement *placement_new(const MappedFile *mapped, Callers *callers, const FileThread *thread,
                         const Shares *shares);
void placement_free(Placement *placement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Placement, placement_free)

// Places the calls of the bare counters too. That is slow, and no time depends on it. So without
// `all`, the calls that no stack shows are mostly left without a path, and go to `take_rest`.
typedef void UnplacedCalls(const CallPath *beneath, const Function *function, uint64_t calls,
                           void *data);
void placement_add_counted(Placement *placement, bool all, UnplacedCalls *take_rest, void *data);

// Where the node's own `calls` went. A path that is only entered through its sites has none.
Places placement_of_calls(const Placement *placement, uint32_t node);

// Where the time and the values of a node go: at least one place. For a path, those of all its
// entrances, with the most calls first.
Places placement_of_node(const Placement *placement, uint32_t node);

// The path of a stack's innermost frame, or of the function that was inlined at its address.
CallPath *placement_of_stack(const Placement *placement, uint32_t stack);

// The path of that frame itself.
CallPath *placement_of_frame(const Placement *placement, uint32_t stack);

// The nearest frame above this one that is in the same function, or 0.
uint32_t placement_reentered_frame(const Placement *placement, uint32_t stack);
