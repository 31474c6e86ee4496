// Where the calling thread's handlers with SA_ONSTACK run. That may be anywhere in memory, also
// above a coroutine's stack or within a frame of the thread's own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uintptr_t begin, size;
} SignalStack;

// Volatile, so that the hooks read it only on the rare paths that need it.
extern __thread volatile SignalStack signal_stack
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

static inline bool signal_stack_holds(uintptr_t address)
{
    return address - signal_stack.begin < signal_stack.size;
}
