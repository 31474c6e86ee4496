// GCC's hooks run while a function's floating-point arguments or results are in registers. The
// code in this folder is compiled to leave those alone; libc and the rest of the runtime are not.
#pragma once

// Calls function(argument), and leaves every vector register and errno as they were.
void call_keeping_vectors(void (*function)(void *), void *argument);
