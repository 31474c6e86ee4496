// The call sites that may lie in a program's main loop, and the time from each call through one to
// the next: its steps. Memory is fixed. Times are in any one unit.
#pragma once

#include "format/timeline_format.h"

#include <stdbool.h>

enum { LOOP_SITES = 16, KEPT_STEPS = 64 };

typedef struct {
    uint64_t start, duration;
} StepTime;

typedef struct {
    uint32_t site;
    unsigned doublings; // `kept` has every step whose number is a multiple of 2 to this power
    uint64_t calls;
    StepTime latest_call;
    StepTime slowest;
    uint64_t slowest_number;
    StepTime kept[KEPT_STEPS];
} LoopSite;

// Starts zeroed.
typedef struct {
    unsigned count;
    LoopSite sites[LOOP_SITES];
} LoopSites;

// For the second call through a site. It takes the place of the one whose calls span the shortest
// time. Returns false if its own span is shorter still.
bool loop_sites_begin(LoopSites *sites, uint32_t site, StepTime first_call, StepTime second_call);

// For a later call. Returns false if the site has no place, or its steps are too short to follow.
bool loop_sites_continue(LoopSites *sites, uint32_t site, StepTime call, uint64_t shortest_mean);

// Visits the steps of the sites whose span is not far below the longest.
void loop_sites_visit(const LoopSites *sites, void (*visit)(ProfileLoopStep step, void *data),
                      void *data);
