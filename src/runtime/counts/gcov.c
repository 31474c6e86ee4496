// libprofwrap-counts.a, linked into each program and library built with --counts. It stands where
// gcov's library would, and passes the counters that each object announces on to the recorder.
// Objects carry weak, empty versions of these functions and of the rest of gcov's interface.
#include "runtime/counts/counts.h"

#include <stdlib.h>

#pragma GCC visibility push(hidden)

// What -Wl,-u asks for. The weak functions would satisfy their own names.
struct profwrap_counted *profwrap_counts;

// Counters are incremented with a lock unless this points to a byte that is set. It comes from the
// recorder, since the program may be linked against an older libc.
const char *profwrap_single_threaded = "";

// Runs after the program's own destructors.
__attribute__((destructor(101))) static void detach(void)
{
    profwrap_counts_detach(profwrap_counts);
}

// GCC: the layouts of libgcc/libgcov.h.

struct gcov_function {
    const struct gcov_unit *owner;
    uint32_t ident;
    uint32_t line_checksum;
    uint32_t graph_checksum;
    struct {
        uint32_t count;
        uint64_t *values;
    } edges;
};

struct gcov_unit {
    uint32_t version;
    void *next;
    uint32_t stamp;
    const char *file;
    // A function for each kind of counter. The number of kinds depends on the release, but only
    // the first is in use, so the next word that is not null starts a gcov_functions.
    void *merge[];
};

struct gcov_functions {
    uint32_t count;
    const struct gcov_function *const *functions;
};

void __gcov_init(const struct gcov_unit *unit)
{
    profwrap_single_threaded = profwrap_counts_single_threaded();
    void *const *word = &unit->merge[1];
    while (!*word)
        word++;
    const struct gcov_functions *all = (const void *)word;
    for (uint32_t i = 0; i < all->count; i++) {
        const struct gcov_function *function = all->functions[i];
        if (!function || function->owner != unit)
            continue;
        struct profile_edge_counts header = {
            .key = {unit->stamp, function->ident, function->line_checksum,
                    function->graph_checksum},
            .counters = function->edges.count,
        };
        profwrap_counts_add(&profwrap_counts, &header, function->edges.values);
    }
}

// Clang: an object hands over a function that would write its data file, by calling the others.
// The name of that file is the unit's id.

static struct profile_edge_counts announced;

void llvm_gcov_init(void (*write_file)(void), void (*reset)(void))
{
    (void)reset;
    write_file();
}

void llvm_gcda_start_file(const char *name)
{
    announced.key.unit = strtoul(name, NULL, 10);
}

void llvm_gcda_emit_function(uint32_t ident, uint32_t line_checksum, uint32_t graph_checksum)
{
    announced.key =
        (struct profile_graph_key){announced.key.unit, ident, line_checksum, graph_checksum};
}

void llvm_gcda_emit_arcs(uint32_t count, uint64_t *counters)
{
    announced.counters = count;
    profwrap_counts_add(&profwrap_counts, &announced, counters);
}
