// Reading words from a stack that may be damaged, without ever faulting. The kernel tries each page
// first. Those of the thread's own stack are tried only once, since they stay; a coroutine's stack
// may be unmapped at any time, so its pages are tried anew in each walk.
#pragma once

#include "runtime/code/loaded_file.h"

// What is known to be readable of one thread's stack. Valid when zeroed.
typedef struct {
    AddressRange known;
    bool has_found_bottom;
} OwnStack;

// Lasts for one walk.
typedef struct {
    AddressRange own, tried;
} StackReader;

// Leaves errno alone.
bool page_is_readable(uintptr_t address);

// Adds the pages down to `sp` to what is known, if it is on the calling thread's own stack.
void own_stack_extend(OwnStack *stack, uintptr_t sp);

bool stack_reader_try(StackReader *reader, uintptr_t address);

static inline bool stack_read(StackReader *reader, uintptr_t address, uintptr_t *word)
{
    if (address % sizeof *word)
        return false;
    if (address - reader->own.begin >= reader->own.end - reader->own.begin &&
        !stack_reader_try(reader, address))
        return false;
    *word = *(const uintptr_t *)address;
    return true;
}
