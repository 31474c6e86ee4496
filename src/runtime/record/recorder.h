// The slow paths of the hooks; hooks/layout.h declares those that the hooks call.
#pragma once

#include "runtime/record/frames.h"

// Starts recording the process and the calling thread, if it is time to.
void recorder_start_thread(void);

// Pops what has ended before a call at `position`, and returns the node of its caller.
// `site` is where the callee's -mfentry hook returns to, or 0 for a wrapped library call.
struct node *recorder_find_caller(struct thread *thread, uintptr_t position, uintptr_t site);
