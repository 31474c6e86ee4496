// A thread that works for another one, as in an OpenMP team. For that while its calls and samples
// hang beneath a copy of the other's stack, so that a function has one subtree in all threads.
#pragma once

#include "runtime/record/stacks.h"

// The calling thread's copy of a stack of another thread, with no calls or time of its own. NULL if
// the thread is not recorded, or it cannot be made now.
Stack *adoption_copy(const Stack *original);

// What the function with this PROFWRAP_HERE calls will hang beneath the copy, which may be NULL.
// Returns whether adoption_end is to be called, which that function must do before it returns.
bool adoption_begin(Stack *copy, void *here);
void adoption_end(void);
