// The hooks run while a function's floating-point arguments or results are in registers. The code
// in record/ is compiled to leave those alone; libc and the rest of the runtime are not.
#pragma once

#include <stdint.h>

// Calls function(argument), and leaves every vector register and errno as they were.
void call_keeping_vectors(void (*function)(void *), void *argument);

typedef struct {
    _Alignas(64) uint64_t words[2688 / 8];
} VectorArea;

// Where the registers are kept if it is set and free, which spares a small stack.
extern __thread VectorArea *vectors_spare_area;
