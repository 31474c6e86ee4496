// Decides where in the call tree, and at which addresses, a stretch of time belongs.
#pragma once

#include "runtime/code/unwind.h"
#include "runtime/record/thread.h"

// CPU time that ended where `walk` starts. Needs the claim.
void place_sample(Thread *thread, Walk *walk, uint64_t ns);

// Wall time of the library call in the top frame, for the calls that led to it. Needs the claim.
void place_library_time(Thread *thread, uint64_t ns);
