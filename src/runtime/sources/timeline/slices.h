// When a thread spent its time, in a fixed amount of memory. The slices are all equally long, and
// when the last one is passed, neighbours merge. Each slice has room for a few keys: one that finds
// it full shares the smallest entry, which goes to either key with the odds of their times.
#pragma once

#include "format/timeline_format.h"

enum { SLICE_ENTRIES = 32 };

typedef struct {
    uint32_t index;
    uint32_t flags; // ProfileSliceFlags
    uint64_t ns;
} SliceEntry;

// Starts zeroed.
typedef struct {
    unsigned doublings;
    uint64_t random;
    uint8_t used[AXIS_SLICES];
    SliceEntry entries[AXIS_SLICES][SLICE_ENTRIES];
} Slices;

uint64_t slices_length_ns(const Slices *slices);

// Adds time that ended at `end_ns`.
void slices_add(Slices *slices, SliceEntry time, uint64_t end_ns);

// Visits the parts as they are stored: in whole units, so that a long run, whose slices have met
// every rare stack, has no more of them than a short one.
void slices_visit(const Slices *slices, void (*visit)(ProfileSlicePart part, void *data),
                  void *data);
