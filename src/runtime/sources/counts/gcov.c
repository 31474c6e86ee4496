// libprofwrap-counts.a, linked into each program and library built with --counts. It passes the
// counters of its objects on to the recorder. For GCC it stands where gcov's library would; objects
// carry weak, empty versions of that interface.
#include "runtime/sources/counts/counts.h"

typedef struct GcovUnit GcovUnit;

#pragma GCC visibility push(hidden)

// What -Wl,-u asks for. The weak functions would satisfy their own names.
ProfwrapCounted *profwrap_counts;

// Runs after the program's own destructors.
__attribute__((destructor(101))) static void detach(void)
{
    profwrap_counts_detach(profwrap_counts);
}

// GCC: the layouts of libgcc/libgcov.h.

typedef struct {
    const GcovUnit *owner;
    uint32_t ident;
    uint32_t line_checksum;
    uint32_t graph_checksum;
    struct {
        uint32_t count;
        uint64_t *values;
    } edges;
} GcovFunction;

typedef struct GcovUnit {
    uint32_t version;
    void *next;
    uint32_t stamp;
    const char *file;
    // A function for each kind of counter. The number of kinds depends on the release, but only
    // the first is in use, so the next word that is not null starts a GcovFunctions.
    void *merge[];
} GcovUnit;

typedef struct {
    uint32_t count;
    const GcovFunction *const *functions;
} GcovFunctions;

void __gcov_init(const GcovUnit *unit)
{
    void *const *word = &unit->merge[1];
    while (!*word)
        word++;
    const GcovFunctions *all = (const void *)word;
    for (uint32_t i = 0; i < all->count; i++) {
        const GcovFunction *function = all->functions[i];
        if (!function || function->owner != unit)
            continue;
        ProfileEdgeCounts header = {
            .key = {unit->stamp, function->ident, function->line_checksum,
                    function->graph_checksum},
            .counters = function->edges.count,
        };
        profwrap_counts_add(&profwrap_counts, &header, function->edges.values);
    }
}

// The other counters, which the linker has joined.

extern uint64_t counters_begin[] __asm__("__start_" COUNTERS_SECTION)
    __attribute__((weak, visibility("hidden")));
extern uint64_t counters_end[] __asm__("__stop_" COUNTERS_SECTION)
    __attribute__((weak, visibility("hidden")));

// NULL while an ifunc resolver or an earlier constructor counts. A call through it needs no PLT.
static void (*volatile claim)(void);

#ifdef __x86_64__
void claim_keeping_registers(void) __asm__(COUNTERS_CLAIM)
    __attribute__((no_caller_saved_registers, force_align_arg_pointer));

void claim_keeping_registers(void)
{
    if (claim)
        claim();
}
#endif

__attribute__((constructor(101))) static void attach(void)
{
    for (uint64_t *word = counters_begin; word != counters_end;) {
        CounterRecord *record = (void *)word;
        profwrap_counts_add_record(&profwrap_counts, record);
        word = (uint64_t *)(record + 1) + record->header.counters;
    }
    claim = profwrap_counts_claim;
}
