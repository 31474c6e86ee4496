// What the writers of random programs share. Each writes a program to standard output that calls
// its functions ROUNDS times or more, and prints a hash of all that they returned.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { ROUNDS = 30000, MOST_FUNCTIONS = 9, MOST_PARAMETERS = 10 };

typedef struct {
    bool is_clang;
    bool is_cxx;
    bool has_avx2;   // the machine has it
    bool uses_avx2;  // the whole program is compiled for it
    bool counts;     // it is built with --counts, under which GCC's code may change %r11
    bool tail_calls; // it is optimised enough that a tail call is a jump
} Dialect;

void write_c(Dialect dialect);
void write_fortran(void);

// A number from 0 to `limit` - 1, which follows from the seed.
static inline int below(int limit)
{
    return g_random_int_range(0, limit);
}

#define PICK(...) pick((const char *const[]){__VA_ARGS__, NULL})
static inline const char *pick(const char *const *choices)
{
    return choices[below((int)g_strv_length((char **)choices))];
}
