// A place is one call path's MPI call. It keeps its messages and its times by class of size, from
// which the report tells transferring from waiting.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/output.h"
#include "runtime/record/tree.h"
#include "runtime/sources/job/job.h"

typedef struct {
    uint64_t messages, bytes;
    uint64_t timed_calls, ticks, shortest_ticks;
} SizeClass;

typedef struct MpiPlace {
    Node *node;
    uint64_t *bytes_out, *bytes_in; // the node's values
    ProfileMpiRole role;
    bool reads_clock;       // MPI_Wtime, which is part of its caller's work and is never timed
    unsigned untimed_calls; // how many of its next calls are not to be timed
    uint64_t last_timed_call, last_timed_tick;
    // The peer and tag that most of its time went to, by Boyer and Moore's majority vote.
    uint32_t peer;
    int32_t tag;
    uint64_t lead;
    uint64_t last_lead_up; // the number of the last that it was charged
    struct Lengths *lengths;
    struct MpiPlace *next;
    SizeClass *classes; // SIZE_CLASSES of them, once place_prepare has been called
} MpiPlace;

typedef struct {
    MpiPlace *first;
} MpiPlaces;

// Makes the place, which becomes the node's `attached`. NULL when memory runs out.
MpiPlace *places_add(MpiPlaces *places, Arena *arena, Node *node, ProfileMpiRole role);

// Must succeed, on the place's own thread, before it is given messages or timed calls.
static inline bool place_prepare(MpiPlace *place, Arena *arena)
{
    return place->classes ||
           (place->classes = arena_allocate(arena, SIZE_CLASSES * sizeof *place->classes));
}

static inline SizeClass *place_class(MpiPlace *place, uint64_t size)
{
    unsigned bits = size ? 64 - __builtin_clzll(size) : 0;
    return &place->classes[bits < SIZE_CLASSES ? bits : SIZE_CLASSES - 1];
}

// Any thread may call this.
static inline void place_add_message(MpiPlace *place, uint64_t size)
{
    SizeClass *class = place_class(place, size);
    job_add(&class->messages, 1);
    job_add(&class->bytes, size);
}

static inline void place_add_timed_call(MpiPlace *place, uint64_t size, uint64_t ticks)
{
    SizeClass *class = place_class(place, size);
    if (!class->timed_calls++ || ticks < class->shortest_ticks)
        class->shortest_ticks = ticks;
    class->ticks += ticks;
}

static inline void place_vote(MpiPlace *place, uint32_t peer, int32_t tag, uint64_t weight)
{
    if (place->peer == peer && place->tag == tag) {
        place->lead += weight;
    } else if (place->lead > weight) {
        place->lead -= weight;
    } else {
        place->lead = weight - place->lead;
        place->peer = peer;
        place->tag = tag;
    }
}

void places_write(Output *output, const MpiPlaces *places);
