// Light mode: once a function has proved short and hot, the calls of its hooks are switched off in
// the running code. Samples then find the function by walking the stack.
#pragma once

#include "runtime/record/thread.h"

extern bool light_is_on;

// Turns the mode on, or leaves a notice of why it cannot be.
void light_start(void);

// Looks at some of the thread's paths for functions to switch off. The thread must not be in
// the middle of changing its tree.
void light_review(Thread *thread);

// An exit hook found no frame; switches it off if the function's entry hook is. Takes the hook's
// own arguments, and leaves vector registers alone.
void light_notice_exit(const Module *module, uintptr_t key, uintptr_t site);

// The switched-off function that starts at this address, or NULL.
const Callee *light_function_at(uintptr_t start);

bool light_has_switched_off(const Node *node);

// Whether any function is switched off, or may yet be.
bool light_was_used(void);

// Returns once no code is being changed: before a module that was marked as unloaded goes.
void light_wait_for_changes(void);

void light_after_fork(void);
