// Writes a thread's trees and values, and what they refer to. The thread may go on meanwhile.
#pragma once

#include "runtime/base/output.h"
#include "runtime/record/thread.h"

// One profile being written.
typedef struct {
    Output *output;
    uint32_t modules, metrics, names; // how many have been written
} Writing;

// Writes the modules and metrics that are new.
void writing_catch_up(Writing *writing);

// Within a CHUNK_VALUES. Values of a metric that is newer than the last catching up are left out.
void writing_add_values(Writing *writing, ProfileValueScope scope, uint32_t index,
                        const Value *values);

void writing_add_thread(Writing *writing, const Thread *thread);

// How many of the latest thread's nodes and stacks were written. Sources may refer only to those.
extern uint32_t written_nodes, written_stacks;

// How many deferred calls of the writing thread are to be written. A handler that interrupts the
// recorder and ends the process leaves no other chance to count its calls.
extern unsigned stranded_calls;
