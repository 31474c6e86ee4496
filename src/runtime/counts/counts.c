#include "runtime/counts/counts.h"

#include "format/profile_format.h"
#include "runtime/extension.h"
#include "runtime/record/arena.h"

#include <stdbool.h>
#include <string.h>

struct profwrap_counted {
    struct profile_edge_counts header;
    uint64_t *_Atomic counters; // NULL once its library is gone, if it never ran
    struct profwrap_counted *next;
    struct profwrap_counted *next_in_list;
};

static struct profwrap_counted *_Atomic functions;
static bool out_of_memory;

static size_t size_of_counters(const struct profwrap_counted *function)
{
    return function->header.counters * sizeof(uint64_t);
}

static void *allocate(size_t size)
{
    static struct arena arena;
    void *memory = arena_allocate(&arena, size);
    out_of_memory |= !memory;
    return memory;
}

// NULL if they are all zero.
static uint64_t *counters_in_use(const struct profwrap_counted *function)
{
    uint64_t *counters = function->counters;
    for (uint32_t i = 0; counters && i < function->header.counters; i++)
        if (counters[i])
            return counters;
    return NULL;
}

static void write_counts(struct output *output)
{
    if (out_of_memory) {
        static const char notice[] = "Memory ran out, so the counts of loops and lines were lost.";
        output_begin_chunk(output, CHUNK_NOTICE);
        output_write(output, notice, sizeof notice);
        output_end_chunk(output);
        return;
    }
    output_begin_chunk(output, CHUNK_EDGE_COUNTS);
    for (const struct profwrap_counted *function = functions; function; function = function->next) {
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
    for (struct profwrap_counted *function = functions; function; function = function->next) {
        uint64_t *counters = counters_in_use(function);
        if (counters)
            memset(counters, 0, size_of_counters(function));
    }
}

void profwrap_counts_add(struct profwrap_counted **list, const struct profile_edge_counts *header,
                         uint64_t *counters)
{
    static struct extension extension = {.write = write_counts, .after_fork = forget_counts};
    static bool registered;
    if (!registered)
        extension_add(&extension);
    registered = true;

    struct profwrap_counted *function = allocate(sizeof *function);
    if (!function)
        return;
    *function = (struct profwrap_counted){*header, counters, functions, *list};
    functions = *list = function;
}

void profwrap_counts_detach(struct profwrap_counted *list)
{
    for (struct profwrap_counted *function = list; function; function = function->next_in_list) {
        const uint64_t *counters = counters_in_use(function);
        uint64_t *copy = counters ? allocate(size_of_counters(function)) : NULL;
        function->counters = copy ? memcpy(copy, counters, size_of_counters(function)) : NULL;
    }
}
