#include "runtime/sources/counts/counts.h"

#include "format/profile_format.h"
#include "runtime/base/arena.h"
#include "runtime/base/output.h"
#include "runtime/base/source.h"
#include "runtime/sources/counts/banks.h"

#include <stdbool.h>
#include <string.h>

typedef struct ProfwrapCounted {
    ProfileEdgeCounts header;
    uint64_t *_Atomic counters; // NULL once its library is gone, if it never ran
    BankRange copies;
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

static bool any_set(const uint64_t *counters, uint32_t count)
{
    for (uint32_t i = 0; counters && i < count; i++)
        if (counters[i])
            return true;
    return false;
}

static bool has_run(const ProfwrapCounted *function)
{
    bool ran = any_set(function->counters, function->header.counters);
    FOR_EACH_COPY (copy, function->copies)
        ran = ran || any_set(bank_counters(copy, function->copies), function->header.counters);
    return ran;
}

static void write_function(Output *output, const ProfwrapCounted *function)
{
    const uint64_t *shared = function->counters;
    output_write(output, &function->header, sizeof function->header);
    for (uint32_t i = 0; i < function->header.counters; i++) {
        uint64_t sum = shared ? shared[i] : 0;
        FOR_EACH_COPY (copy, function->copies)
            sum += bank_counters(copy, function->copies)[i];
        output_write(output, &sum, sizeof sum);
    }
}

static void write_counts(Output *output)
{
    if (!functions && !out_of_memory)
        return;
    if (out_of_memory) {
        output_text_chunk(output, CHUNK_NOTICE,
                          "Memory ran out, so the counts of loops and lines were lost.");
        return;
    }
    output_begin_chunk(output, CHUNK_EDGE_COUNTS, sizeof(ProfileEdgeCounts));
    for (const ProfwrapCounted *function = functions; function; function = function->next)
        if (has_run(function))
            write_function(output, function);
    output_end_chunk(output);
}

// Pages that were never written stay untouched.
static void clear(const ProfwrapCounted *function, uint64_t *counters)
{
    if (any_set(counters, function->header.counters))
        memset(counters, 0, size_of_counters(function));
}

static void forget_counts(void)
{
    for (ProfwrapCounted *function = functions; function; function = function->next) {
        clear(function, function->counters);
        FOR_EACH_COPY (copy, function->copies)
            clear(function, bank_counters(copy, function->copies));
    }
}

SOURCE(counts, .fork = forget_counts, .write = write_counts);

static void add(ProfwrapCounted **list, const ProfileEdgeCounts *header, uint64_t *counters,
                BankRange copies)
{
    ProfwrapCounted *function = allocate(sizeof *function);
    if (!function)
        return;
    *function = (ProfwrapCounted){*header, counters, copies, functions, *list};
    functions = *list = function;
}

void profwrap_counts_add(ProfwrapCounted **list, const ProfileEdgeCounts *header,
                         uint64_t *counters)
{
    add(list, header, counters, (BankRange){0});
}

void profwrap_counts_add_record(ProfwrapCounted **list, CounterRecord *record)
{
    add(list, &record->header, (uint64_t *)(record + 1),
        banks_reserve(record->header.counters, &record->place));
}

void profwrap_counts_claim(void)
{
    banks_claim();
}

void profwrap_counts_detach(ProfwrapCounted *list)
{
    for (ProfwrapCounted *function = list; function; function = function->next_in_list) {
        size_t size = size_of_counters(function);
        void *kept = any_set(function->counters, function->header.counters) ? allocate(size) : NULL;
        function->counters = kept ? memcpy(kept, function->counters, size) : NULL;
    }
}
