// Bare counters, for the functions that have proved hot and short. Each has an index, and its room
// (code/rooms.h) adds one to that element of the thread's current block of counters. A block is
// lent to a path, and is current while that path's call is the innermost with hooks. So counts stay
// exact for each function, thread and such path, and samples show the frames between.
//
// Code is changed only by a thread that is running in it, so its file cannot be unloaded meanwhile.
#pragma once

#include "runtime/record/thread.h"

// False with PROFWRAP_MODE=paths.
extern bool counters_are_allowed;

// At the entry of a function that has proved short. It stays so if another thread is changing code.
void counters_try_switch(Function *function);

// Counts a call for which an active room found no counters, beneath `path`. If that is the top
// frame's, the room will find them next time.
void counters_count_call(Thread *thread, Node *path, Function *function);

// At an exit hook that found no frame: removes the call, if the function is counted.
void counters_notice_exit(const Module *module, uintptr_t site);

// The counted functions, by their index.
uint32_t counters_size(void);
Function *counters_function(uint32_t index);

// Moves what the thread's blocks hold into its tree.
void counters_end_thread(Thread *thread);

void counters_forget_parent(ThreadMemory *memory);
