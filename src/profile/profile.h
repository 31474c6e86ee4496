// One run, merged over its processes and threads: what every view and format is made from.
//
// Memory grows with the distinct call paths, plus a small summary per process and thread. What is
// larger or rarely needed (events, samples, files, messages, counters) stays on disk until someone
// asks for it: see profile/chunks.h. Names and paths are the user's bytes; report/text.h makes
// them safe to show. Times are nanoseconds, summed over threads unless they say otherwise.
#pragma once

#include "format/job_format.h"
#include "format/profile_format.h"

#include <glib.h>
#include <stdbool.h>

struct Symbols;

// An instrumented program or library.
struct module {
    uint32_t index;
    const char *path;          // where it was during the run
    struct Symbols *symbols;   // the output folder's copy; NULL if it is unreadable
    uint64_t modified_unix_ns; // the time that the file had
};

// What was measured for a call path or a function.
struct cost {
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns; // with its callees; recursion is counted once
    uint64_t bytes_out;
    uint64_t bytes_in;
    uint64_t samples; // CPU samples that fell on it
    uint32_t flags;   // profile_node_flags, or-ed together; NODE_RECURSIVE is never among them
};

// How one time varies over the ranks.
struct spread {
    uint64_t min_ns;
    uint64_t max_ns;
    uint64_t sum_ns;
    uint32_t count;   // the mean is sum_ns / count
    uint32_t slowest; // the rank that had max_ns
};

// A function with its clones, a library call or a region.
struct function {
    uint32_t index;
    enum profile_node_kind kind;
    const char *name;            // as in the source
    const struct module *module; // NULL unless kind is NODE_FUNCTION
    uint64_t address;            // within it, in that module
    struct cost cost;            // over all its paths, recursive calls included
    // Over every rank that was read, with 0 for those that never called it. A run that is no MPI
    // job is one rank, 0.
    struct spread self_by_rank;
    struct spread total_by_rank;
};

// A node of the merged call tree. No function occurs twice on the way to the root, except as a
// leaf that has `recurses_to`.
struct call_path {
    uint32_t index;
    uint32_t depth;            // 0 for the root
    struct function *function; // the root's has kind NODE_ROOT
    struct call_path *parent;
    struct call_path *first_child; // children are ordered by falling total time
    struct call_path *next_sibling;
    // Set for a call back into an ancestor, which gets the time and callees; this has only calls.
    struct call_path *recurses_to;
    struct cost cost;
};

// Where the time of a thread, a process or the run went. The parts add up to time_split_sum().
struct time_split {
    uint64_t compute_ns; // in functions and regions
    uint64_t mpi_ns;
    uint64_t io_ns;
    uint64_t wait_ns;
    uint64_t outside_ns;  // in no function: an idle OpenMP worker, or code that is not instrumented
    uint64_t overhead_ns; // in the hooks: part of no call path
};

struct process {
    uint32_t index;
    struct profile_process header; // pid, rank, start, wall time, ending and flags
    struct profile_job job;        // zeroed unless it called MPI_Init
    const char *file;
    const char *program;
    const char *host;
    uint32_t first_thread; // its threads are profile.threads[first_thread...]
    uint32_t thread_count;
    uint64_t chunk_kinds; // CHUNK_BIT of each kind in the file
    struct time_split time;
};

struct thread {
    uint32_t index;
    const struct process *process;
    struct profile_thread header;   // its number, flags and samples
    const struct function *hottest; // the function or region with the most self time, or NULL
    uint64_t calls;
    bool calls_at_least;
    struct time_split time;
};

struct profile {
    char *run_dir;
    const char *program;    // the path of the first process's program
    uint64_t start_unix_ns; // of the earliest process
    uint64_t wall_ns;       // from then until the last one ended
    uint32_t job_ranks;     // the size of the MPI job, or 0
    uint32_t ranks;         // how many of them were read
    uint32_t flags;         // profile_process_flags of all processes, or-ed
    bool incomplete;        // a file was unreadable, a rank is missing, or a process was cut short
    bool one_thread;        // only the threads of one number were read
    uint64_t chunk_kinds;
    uint64_t samples; // CPU samples that fell on any call path
    struct time_split time;

    // Each of these holds pointers, and an element's `index` is its position.
    GPtrArray *modules;
    GPtrArray *functions; // [0] is the root's
    GPtrArray *paths;     // [0] is the root; a parent precedes its children
    GPtrArray *processes; // ordered by rank, then by start
    GPtrArray *threads;
    struct call_path *root; // its total time is 100%: all but the overhead

    // Sentences for the user, each once: damaged files, missing ranks, folded paths, advice.
    GPtrArray *notices;

    struct profile_internals *internals;
};

enum { PROFILE_ALL = -1 };

struct profile_options {
    int rank;   // read only this rank, or PROFILE_ALL
    int thread; // read only threads with this number, or PROFILE_ALL
    // Called as the files are read. May be NULL.
    void (*progress)(unsigned done, unsigned total);
};

// Reads a run's folder, or one .prof file of it; `options` may be NULL. A damaged file is left out
// whole and named in a notice. It is an error if no file can be read.
struct profile *profile_load(const char *run, const struct profile_options *options,
                             GError **error);
void profile_free(struct profile *profile);
typedef struct profile Profile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// Adds a sentence to `notices`, unless it is there.
void profile_notice(struct profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Where a function is defined. The debug information is read on the first call.
struct function_source {
    const char *file; // NULL if unknown
    unsigned line;    // 0 if unknown
};
struct function_source function_source(const struct function *function);

// Whether its count leaves out calls that the compiler inlined. The first call is slow: it looks
// through all the debug information of the function's module.
bool function_also_inlined(const struct function *function);

// "function", "mpi", "io", "wait", "region" or "root".
const char *function_kind_name(enum profile_node_kind kind);

// Sorts an array of struct function * by a falling member of their cost, such as `self_ns`.
#define FUNCTIONS_SORT(functions, member) functions_sort(functions, offsetof(struct cost, member))
void functions_sort(GPtrArray *functions, size_t offset_in_cost);

// The path after `path` when the tree is walked depth first, or NULL at its end. With `descend`
// false, what lies below `path` is skipped.
const struct call_path *call_path_next(const struct call_path *path, bool descend);

// Adds `part` to `sum`.
void cost_add(struct cost *sum, const struct cost *part);

void time_split_add(struct time_split *sum, const struct time_split *part);
uint64_t time_split_sum(const struct time_split *time);

// All the threads that ran: more than threads->len if some took over from others.
uint64_t profile_thread_count(const struct profile *profile);

// The hooks' share of all the time. It is not the slowdown, since the processor overlaps them with
// the code around them.
double profile_overhead_percent(const struct profile *profile);
