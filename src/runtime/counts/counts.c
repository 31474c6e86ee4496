#include "runtime/counts/counts.h"

#include "format/profile_format.h"
#include "runtime/extension.h"
#include "runtime/record/arena.h"

#include <stdbool.h>
#include <string.h>

typedef struct ProfwrapCounted {
    ProfileEdgeCounts header;
    uint64_t *_Atomic counters; // NULL once its library is gone, if it never ran
    struct ProfwrapCounted *next;
    struct ProfwrapCounted *next_in_list;
} ProfwrapCounted;

static ProfwrapCounted *_Atomic functions;
static bool out_of_memory;

static size_t size_of_counters(const ProfwrapCounted *function)
{
    return function->header.counters * sizeof(uint64_t);
}

static void *allocate(size_t size)
{
    static Arena arena;
    void *memory = arena_allocate(&arena, size);
    out_of_memory |= !memory;
    return memory;
}

// NULL if they are all zero.
static uint64_t *counters_in_use(const ProfwrapCounted *function)
{
    uint64_t *counters = function->counters;
    for (uint32_t i = 0; counters && i < function->header.counters; i++)
        if (counters[i])
            return counters;
    return NULL;
}

static void write_counts(Output *output)
{
    if (out_of_memory) {
        static const char notice[] = "Memory ran out, so the counts of loops and lines were lost.";
        output_begin_chunk(output, CHUNK_NOTICE);
        output_write(output, notice, sizeof notice);
        output_end_chunk(output);
        return;
    }
    output_begin_chunk(output, CHUNK_EDGE_COUNTS);
    for (const ProfwrapCounted *function = functions; function; function = function->next) {
        const uint64_t *counters = counters_in_use(function);
        if (counters) {
            output_write(output, &function->header, sizeof function->header);
            output_write(output, counters, size_of_counters(function));
        }
    }
    output_end_chunk(output);
}

static void forget_counts(void)
{
    for (ProfwrapCounted *function = functions; function; function = function->next) {
        uint64_t *counters = counters_in_use(function);
        if (counters)
            memset(counters, 0, size_of_counters(function));
    }
}

void profwrap_counts_add(ProfwrapCounted **list, const ProfileEdgeCounts *header,
                         uint64_t *counters)
{
    static Extension extension = {.write = write_counts, .after_fork = forget_counts};
    static bool registered;
    if (!registered)
        extension_add(&extension);
    registered = true;

    ProfwrapCounted *function = allocate(sizeof *function);
    if (!function)
        return;
    *function = (ProfwrapCounted){*header, counters, functions, *list};
    functions = *list = function;
}

void profwrap_counts_detach(ProfwrapCounted *list)
{
    for (ProfwrapCounted *function = list; function; function = function->next_in_list) {
        const uint64_t *counters = counters_in_use(function);
        uint64_t *copy = counters ? allocate(size_of_counters(function)) : NULL;
        function->counters = copy ? memcpy(copy, counters, size_of_counters(function)) : NULL;
    }
}
