// Who calls the functions that have only a counter, as far as one process shows it. Such a function
// had hooks for its first calls, on whichever thread and path those were, and so had its callers.
#pragma once

#include "profile/catalog.h"

typedef struct {
    const void *code; // of the caller; see callee_code()
    Instruction *at;  // NULL if unknown
    uint64_t calls;   // that were seen
    double per_call;  // of the caller; 0 if unknown
    bool is_certain;  // if not, other functions with only a counter may lie between the two
} KnownCaller;

typedef struct Callers Callers;

// The file is not looked at before the first question.
Callers *callers_new(const MappedFile *mapped);
void callers_free(Callers *callers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Callers, callers_free)

typedef struct {
    const KnownCaller *first, *end; // those with the same code are adjacent
} KnownCallers;

// For the callee of a NODE_COUNTED site.
KnownCallers callers_of(Callers *callers, Callee callee);

// Those of them that have this code.
KnownCallers callers_with_code(Callers *callers, Callee callee, const void *code);
