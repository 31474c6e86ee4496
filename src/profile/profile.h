// One run, merged over its processes and threads: what every view and format is made from.
//
// Memory grows with the distinct call paths, plus a small summary per process and thread. What is
// larger or rarely needed (events, samples, files, messages) stays on disk until someone
// asks for it: see profile/chunks.h. Names and paths are the user's bytes; report/text.h makes
// them safe to show. Times are nanoseconds, summed over threads unless they say otherwise.
#pragma once

#include "format/job_format.h"
#include "format/profile_format.h"
#include "format/run_format.h"

#include <glib.h>
#include <stdbool.h>

typedef struct ProfileInternals ProfileInternals;

struct Symbols;

// A program or shared library.
typedef struct Module {
    uint32_t index;
    const char *path;          // where it was during the run
    const char *symbols_path;  // where its copy is, or NULL
    uint32_t flags;            // ProfileModuleFlags
    struct Symbols *symbols;   // the output folder's copy; NULL if there is none
    uint64_t modified_unix_ns; // the time that the file had
} Module;

typedef enum {
    KIND_ROOT,     // in format 1, its self time is that outside all functions; else it has none
    KIND_FUNCTION, // the user's; if it was also inlined, that time is included
    KIND_MPI,
    KIND_IO,
    KIND_WAIT, // a call that waits, "(blocked)" elsewhere, or spinning in OpenMP's library
    KIND_REGION,
    KIND_LIBRARY,  // a library's function, under the name that was called
    KIND_INLINED,  // the user's, and met only where it was inlined
    KIND_KERNEL,   // "(page faults)" or "(kernel)", below the code that caused the work
    KIND_IDLE,     // "(idle)": a worker thread that is in no function
    KIND_UNPLACED, // running, but no sample tells where
    KIND_OTHER,    // of a source that this release does not know: see Function.kind_name
} FunctionKind;

typedef enum {
    COST_COUNTED = 1,         // without this there is no count, and `calls` means nothing
    COST_CALLS_ESTIMATED = 2, // a path's share of its function's count, which itself is exact
    COST_CALLS_AT_LEAST = 4,  // format 1's light mode stopped counting
    COST_FOLDED = 8,          // stands for all new paths to its function past the cap on paths
    COST_SAMPLED = 16,        // not all of its calls were timed with the clock
    // With ProfileOptions.calls_by_function: it made calls that got no path, or it took such calls.
    COST_MADE_UNPLACED = 32,
    COST_TOOK_UNPLACED = 64,
} CostFlags;

// What a call path or a function cost. Times never include overhead, nor time that was pre-empted
// outside MPI calls and waits. Other measurements are in profile/metrics.h.
typedef struct {
    uint64_t calls;
    uint64_t self_ns;
    uint64_t total_ns;    // with its callees; recursion is counted once
    uint64_t self_cpu_ns; // the parts of those on a processor; format 1 knows none in wrapped calls
    uint64_t total_cpu_ns;
    double self_variance; // in ns squared, from sampling; 0 for a time that the clock measured
    double total_variance;
    uint64_t samples; // CPU samples that fell on it
    uint32_t flags;   // CostFlags, or-ed together
} Cost;

// A function with its clones, a library call or a region.
typedef struct {
    uint32_t index;
    FunctionKind kind;
    const char *kind_name; // "function", "library", "mpi" ..., or what the file calls KIND_OTHER
    const char *name;      // as in the source
    const char *library;   // "libm.so.6", if a shared library that is not the user's serves it
    const Module *module;  // NULL unless it is the user's code
    uint64_t address;      // within it, in that module
    bool has_path;
    bool is_empty; // it has no count, and all its paths are
    Cost cost;     // over all its paths, recursive calls included
} Function;

// A node of the merged call tree. No function occurs twice on the way to the root, except as a
// leaf that has `recurses_to`.
typedef struct CallPath {
    uint32_t index;
    uint32_t depth;     // 0 for the root
    Function *function; // the root's has KIND_ROOT
    struct CallPath *parent;
    struct CallPath *first_child; // children are ordered by falling total time
    struct CallPath *next_sibling;
    // Set for a call back into an ancestor, which gets the time and callees; this has only calls.
    struct CallPath *recurses_to;
    // A stack passed through it, but it and its callees have neither time nor calls. It is not
    // among its parent's children.
    bool is_empty;
    Cost cost;
} CallPath;

// Where the time of a thread, a process or the run went. The parts add up to time_split_sum().
typedef struct {
    uint64_t program_ns; // running in the program or its libraries
    uint64_t kernel_ns;  // running in the kernel, outside wrapped calls
    uint64_t mpi_ns;
    uint64_t io_ns;
    uint64_t wait_ns;
    uint64_t idle_ns;      // a worker in no function; in format 1, any time outside functions
    uint64_t preempted_ns; // runnable but off the processor: part of no call path
    uint64_t overhead_ns;  // in the profiler: part of no call path

    uint64_t io_preempted_ns;  // the part of `preempted_ns` that fell within I/O calls
    uint64_t io_unfinished_ns; // the part of `io_ns` in calls that never ended, which no file has
} TimeSplit;

typedef struct {
    uint32_t index;
    ProfileProcess header; // pid, rank, start, wall time, ending and flags
    ProfileJob job;        // zeroed unless it called MPI_Init
    ProfileOrigin origin;  // zeroed in format 1
    uint32_t part;         // each run, repeat and MPI job is one; numbered as they are met
    uint32_t round;        // likewise each run and each repeat, with all its MPI jobs
    const char *file;
    const char *program;
    const char *host;
    uint32_t first_thread; // its threads are profile.threads[first_thread...]
    uint32_t thread_count;
    uint64_t chunk_kinds; // CHUNK_BIT of each kind in the file
    TimeSplit time;
} Process;

typedef struct Thread {
    uint32_t index;
    const Process *process;
    ProfileThread header; // its number, flags and samples
    const char *name;     // "" if unknown
    uint64_t calls;
    bool calls_at_least;
    bool is_in_team; // it has run a parallel region of OpenMP
    TimeSplit time;
} Thread;

typedef enum {
    NOTICE_REMARK,   // anything else, such as what a view left out
    NOTICE_DAMAGE,   // a file was unreadable
    NOTICE_NAMES,    // functions lack their names
    NOTICE_RECORDED, // the runtime said it
    NOTICE_ENDING,   // a process is missing, was cut short, or still runs
    NOTICE_LIMIT,    // a cap was reached
    NOTICE_ADVICE,   // how to get a better profile
} NoticeKind;

typedef struct {
    NoticeKind kind;
    char text[]; // whole sentences
} Notice;

// A stretch of a run, in nanoseconds since its first process started.
typedef struct {
    uint64_t origin_unix_ns;
    uint64_t from_ns, to_ns;
} Period;

typedef struct {
    char *run_dir;
    const char *program;    // the path of the first process's program
    uint64_t start_unix_ns; // of the earliest process
    uint64_t wall_ns;       // from a round's first start to its last end, summed over the rounds
    uint32_t job_ranks;     // the size of the MPI job, or 0
    uint32_t ranks;         // how many of them were read
    uint32_t parts;         // see Process.part
    uint32_t rounds;        // see Process.round
    uint32_t repeats;       // how often prof-run ran the command; 0 without it, and for merged runs
    int status;             // with which prof-run's command failed, as from wait; or 0
    double pace_ns;         // what a fixed computation took after the repeats; or 0
    char *label;            // from prof-run --label, or NULL
    uint32_t flags;         // ProfileProcessFlags of all processes, or-ed
    bool incomplete;        // a file was unreadable, a rank is missing, or a process was cut short
    bool one_thread;        // only the threads of one number were read
    bool calls_by_function; // see ProfileOptions
    // Only `period` was read: times are its part, and what has no time axis is left out, such as
    // calls, metrics and most chunks. Otherwise `period` is the whole run.
    bool narrowed;
    Period period;
    uint64_t chunk_kinds;
    uint64_t samples; // CPU samples that fell on any call path
    TimeSplit time;

    // Each of these holds pointers, and an element's `index` is its position.
    GPtrArray *modules;
    GPtrArray *functions; // [0] is the root's
    GPtrArray *paths;     // [0] is the root; a parent precedes its children
    GPtrArray *processes; // ordered by rank, then by start
    GPtrArray *threads;
    GPtrArray *metrics; // see profile/metrics.h
    CallPath *root;     // its total is all the time but the overhead and the pre-empted

    GPtrArray *notices; // Notice *, each text once

    ProfileInternals *internals;
} Profile;

typedef struct {
    const CallPath *path;
    Cost cost;
} PathCost;

typedef struct {
    const Function *function;
    Cost cost;
} FunctionCost;

// What one thread spent on the paths and in the functions that it met.
typedef struct {
    const Thread *thread;
    const PathCost *paths; // a parent precedes its children
    size_t path_count;
    const FunctionCost *functions;
    size_t function_count;
} ThreadCosts;

// Threads come in the order of Profile.threads. `costs` is valid only during the call.
typedef void ThreadVisitor(const ThreadCosts *costs, void *data);

enum { PROFILE_ALL = -1 };

typedef struct {
    int rank;                     // read only this rank, or PROFILE_ALL
    int thread;                   // read only threads with this number, or PROFILE_ALL
    const char *const *more_runs; // to be merged with it, then NULL; may be NULL
    uint32_t repeat;              // read only this repeat, or 0 for all
    uint64_t from_ns, to_ns;      // read only this period; a `to_ns` of 0 is the end
    // Functions have all their calls, but a path without time may lack its own, or be missing. In a
    // large program most paths are such, so this is several times quicker.
    bool calls_by_function;
    // The time axis of one rank is to be that of its job, for which every rank is read.
    bool on_job_clock;
    // Called as the files are read. May be NULL.
    void (*progress)(unsigned done, unsigned total);
    // Sees each thread as it is merged, which saves reading the files again. May be NULL.
    ThreadVisitor *visit_thread;
    void *visit_data;
} ProfileOptions;

// Reads a run's folder, or one .prof file of it; `options` may be NULL. A damaged file is left out
// whole and named in a notice. It is an error if no file can be read.
Profile *profile_load(const char *run, const ProfileOptions *options, GError **error);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

// Reads the files again, for what the merge does not keep: each thread's own costs.
void profile_visit_threads(Profile *profile, ThreadVisitor *visit, void *data);

// Adds to `notices`, unless the text is there.
void profile_add_notice(Profile *profile, NoticeKind kind, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define profile_notice(profile, ...) profile_add_notice(profile, NOTICE_REMARK, __VA_ARGS__)
bool profile_has_notice(const Profile *profile, const char *text);

// The caller frees it with g_free().
Notice *notice_new(NoticeKind kind, const char *text);

// Where a function is defined. The debug information is read on the first call.
typedef struct {
    const char *file; // NULL if unknown
    unsigned line;    // 0 if unknown
} FunctionSource;
FunctionSource function_source(const Function *function);

// Whether it is an MPI call, other than the reading of the clock, which is its caller's work.
bool function_communicates(const Function *function);

// Whether its count leaves out calls that the compiler inlined. The first call is slow: it looks
// through all the debug information of the function's module.
bool function_also_inlined(const Function *function);

// Sorts an array of Function * by a falling member of their cost, such as `self_ns`.
#define FUNCTIONS_SORT(functions, member) functions_sort(functions, offsetof(Cost, member))
void functions_sort(GPtrArray *functions, size_t offset_in_cost);

// The path after `path` when the tree is walked depth first, or NULL at its end. With `descend`
// false, what lies below `path` is skipped.
const CallPath *call_path_next(const CallPath *path, bool descend);

// Adds `part` to `sum`, taking their errors as independent.
void cost_add(Cost *sum, const Cost *part);

// The standard errors of its times.
double cost_self_error_ns(const Cost *cost);
double cost_total_error_ns(const Cost *cost);

void time_split_add(TimeSplit *sum, const TimeSplit *part);
uint64_t time_split_sum(const TimeSplit *time);

// All the threads that ran: more than threads->len if some took over from others.
uint64_t profile_thread_count(const Profile *profile);
