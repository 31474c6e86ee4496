// The files that the runtime writes and prof-report reads; profwrap-profile(5) is their manual.
//
//     profwrap.out/RUN/NAME.prof    one per process; the run folder's mtime is its latest write
//     profwrap.out/symbols/KEY      an ELF file: a module's headers, symbols, notes and debug
//                                   sections, with its code and data turned into SHT_NOBITS
//
// A .prof file is a header, then chunks, ending with CHUNK_END. Numbers are little-endian, and
// times are nanoseconds. A reader skips chunks of kinds that it does not know.
//
// Each thread has two trees. Its nodes are what the hooks and wrappers saw: exact counts, and exact
// times for the calls that were timed. Its stacks are what walking the real stack found, which
// includes the functions that have no hooks. The figures are raw: the reader makes call paths of
// the two, and divides time and counts among them.
#pragma once

#include "format/format_1.h"

#include <stdint.h>

#define PROFILE_OUTPUT_DIR "profwrap.out"
#define PROFILE_SYMBOLS_DIR "symbols"
#define PROFILE_SUFFIX ".prof"
#define PROFILE_MAGIC "PROFWRAP"

enum { PROFILE_VERSION = 2 };

// In place of the number of a module, name or node.
#define PROFILE_NONE UINT32_MAX

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t reserved;
} ProfileHeader;

// Followed by `size` bytes, then by zeros up to a multiple of 8.
typedef struct {
    uint32_t kind;
    // Of each record in an array, or of the record that texts follow; a multiple of 8, and 0 if
    // there is only text. Records may grow: a reader ignores the fields that it does not know, and
    // takes those that are missing as 0.
    uint32_t record_size;
    uint64_t size;
} ProfileChunk;

// Texts end with a NUL. Modules, names and metrics are each numbered from 0 in order, and precede
// the chunks that refer to them.
typedef enum {
    CHUNK_END = 0,
    CHUNK_PROCESS = 1, // first: ProfileProcess, then the program's path and the host
    CHUNK_MODULE = 2,  // ProfileModule, then its KEY in symbols/ ("" if not kept) and its path
    CHUNK_NAME = 3,    // the name of a library call or region
    CHUNK_NOTICE = 4,  // a sentence that the report passes on to the user
    CHUNK_METRIC = 9,  // ProfileMetric, then its name and its unit
    CHUNK_KIND = 10,   // ProfileKind, then its name

    // Each thread has a CHUNK_THREAD, its nodes, its stacks, then chunks that refer to those.
    CHUNK_THREAD = 5,  // ProfileThread, then its name
    CHUNK_NODES = 11,  // ProfileNode[]
    CHUNK_STACKS = 12, // ProfileStack[]
    CHUNK_EVENTS = 8,  // ProfileEvent[], in the order in which the calls ended

    CHUNK_VALUES = 13, // ProfileValue[]; any number of them, for the process or the latest thread

    // Described in the other headers of this folder.
    CHUNK_FILES = 16,
    CHUNK_MESSAGES = 17,
    CHUNK_JOB = 20,
    CHUNK_EDGE_COUNTS = 24,
    CHUNK_MPI_SIZES = 32,
    CHUNK_MPI_LEAD_UPS = 33,
    CHUNK_MPI_STEPS = 34,
    CHUNK_MPI_TRANSFERS = 35,
    CHUNK_ALLOCATIONS = 40,
    CHUNK_LOCKS = 41,
    CHUNK_OPENMP = 42,
} ProfileChunkKind;

typedef enum {
    ENDING_EXIT,    // exit, _exit or a return from main
    ENDING_SIGNAL,  // died of ProfileProcess.signal
    ENDING_EXEC,    // became another program
    ENDING_PARTIAL, // a snapshot: the process still runs, or was killed outright
} ProfileEnding;

typedef enum {
    PROCESS_FORKED = 1,       // a forked child, which counts from the fork on
    PROCESS_DURING_BUILD = 2, // started by a build under prof-wrap
    PROCESS_LIGHT = 4,        // format 1 only: ran in light mode
    PROCESS_TRACED = 8,       // ran with PROFWRAP_TRACE=1
} ProfileProcessFlags;

typedef struct {
    uint64_t start_unix_ns;
    uint64_t wall_ns;
    uint32_t pid;
    int32_t rank;   // -1 outside an MPI job
    uint32_t ranks; // the size of the job, or 0
    uint32_t ending;
    uint32_t signal;
    uint32_t flags;
} ProfileProcess;

typedef enum {
    MODULE_PROGRAM = 1,
    MODULE_PLAIN = 2,   // has no hooks
    MODULE_DELETED = 4, // its file was gone or replaced before its symbols could be kept
} ProfileModuleFlags;

// A program or library. Addresses in it are those of the ELF file, not of the running process.
// A plain library is opaque: its symbols are not kept, and its frames have names, not addresses.
typedef struct {
    uint32_t flags;
    uint32_t reserved;
    uint64_t modified_unix_ns; // the file's time when it was loaded
} ProfileModule;

typedef enum {
    METRIC_MAXIMUM = 1, // values combine by their maximum, not by their sum
    // Where a thread has no value of it at all, it was not measured there. Otherwise that means 0.
    METRIC_OPTIONAL = 2,
    // A node's value is for the time in which it was the owner, and is divided as that time is.
    METRIC_OF_OWNER = 4,
} ProfileMetricFlags;

// Something that is measured. Its unit is "ns", "bytes", or "" for a count.
typedef struct {
    uint32_t flags;
    uint32_t reserved;
} ProfileMetric;

// The metrics from which the reader works out times. It only passes the others on.
//
// Of a node: the wall time for which it was the owner, that is, the innermost timed call.
#define METRIC_OWNED "owned"
// Of a node: the parts of that time in which the thread slept, or was runnable but had no
// processor. Of a thread: all such time, also that in stretches too short to be given to a node.
// Of a stack: blocked time between two samples that both had these frames; no node has it too.
#define METRIC_BLOCKED "blocked"
#define METRIC_PREEMPTED "preempted"
// Of a stack: how many CPU samples ended in it, and the time in the program and in the kernel that
// they stand for. The task clock sees only the program, so the kernel's time and the page faults
// are those since the sample before, outside wrapped calls. Of a thread or a process: the kernel's
// own totals.
#define METRIC_SAMPLES "samples"
#define METRIC_USER "user"
#define METRIC_SYSTEM "system"
#define METRIC_PAGE_FAULTS "page_faults"
// Of a stack that ends in a wrapped call: wall time in such calls, sampled by the millisecond. It
// tells which callers led to the time that the call's node has.
#define METRIC_IN_CALL "in_call"

// Others that the report knows by name.
#define METRIC_BYTES_OUT "bytes_out"         // of a node: sent or written
#define METRIC_BYTES_IN "bytes_in"           // of a node: received or read
#define METRIC_PEAK_RESIDENT "peak_resident" // of a process

typedef enum { VALUE_OF_PROCESS, VALUE_OF_THREAD, VALUE_OF_NODE, VALUE_OF_STACK } ProfileValueScope;

// A node's or stack's value is its own, without that of its children.
typedef struct {
    uint16_t metric;
    uint16_t scope;
    uint32_t index; // of the node or stack
    uint64_t value;
} ProfileValue;

typedef enum {
    THREAD_PATHS_FOLDED = 1, // the cap on call paths was reached; see NODE_FOLDED
    THREAD_TOO_DEEP = 2,     // calls nested past the limit were counted under the deepest caller
    // Most of its samples came at the kernel's tick, which can fall into step with a program.
    THREAD_TICK_CLOCK = 4,
} ProfileThreadFlags;

typedef struct {
    uint32_t number;  // 0, 1, ... in order of their start
    uint32_t threads; // above 1 when later threads took over the trees of one that had ended
    uint32_t flags;
    uint32_t samples; // CPU samples taken in all
    // The profiler's time that no node owns, such as that for snapshots. In format 1: all of it.
    uint64_t overhead_ns;
    uint64_t shortest_event_ns; // a full trace buffer dropped the events shorter than this
} ProfileThread;

typedef enum {
    NODE_ROOT,
    NODE_FUNCTION,
    NODE_MPI,
    NODE_IO,
    NODE_WAIT,
    NODE_REGION,
} ProfileNodeKind;

// Names a kind of node that is not among those above, for readers that do not know it.
typedef struct {
    uint32_t kind;
    uint32_t reserved;
} ProfileKind;

typedef enum {
    // Hangs under the root, and stands for all new paths to its function once the cap was reached.
    NODE_FOLDED = 4,
    // A call site that is none: the calls that a bare counter took while the parent was the
    // innermost call with hooks. They came from the parent, or through other counted functions.
    NODE_COUNTED = 16,
} ProfileNodeFlags;

// A path of calls with hooks, or a site from which such a path was entered. Node 0 is the root.
// A parent is always a path, and both it and the target precede the node.
//
// A path is its own target. A function's `address` lies within it; other kinds have a `name`.
// Siblings may name the same function (clones, a library loaded twice).
//
// A site's target is a child of its parent or, in a recursion, the parent or an ancestor (or a
// folded path). Its `address` lies within the call instruction, which is in the parent's function
// unless frames without hooks lie between; a stack then shows them for at least its first call.
// A tail call's is the jump. Where sites cannot be told at all, the path has the calls itself.
typedef struct {
    uint32_t parent;
    uint32_t target;
    uint16_t kind;
    uint16_t flags;
    uint32_t module;
    uint32_t name;
    uint32_t reserved;
    uint64_t address;
    uint64_t calls;
    uint64_t timed_calls; // how many of them were timed to their end,
    uint64_t timed_ns;    // and what those took, with their callees
} ProfileNode;

typedef enum {
    STACK_TIMED = 1,    // `node` was being timed; the innermost such frame's is the owner
    STACK_PROFILER = 2, // always innermost: our hooks or recorder were running
    STACK_GAP = 4,      // frames between this one and its parent could not be found
} ProfileStackFlags;

// One frame of a stack, and with its ancestors the whole stack. Stack 0 is the empty one, and a
// parent precedes its children. The C library's frames that start a thread are left out.
//
//     with hooks or wrapped    `node`: the site or path through which it was entered. Nodes that
//                              lie between it and the frame above have left by tail calls.
//     a function without       no `node`; `function` is its first address, or 0 if unknown
//     a plain library          no `node`, and one frame for all of its own and its libraries';
//                              `name` is the function that was called, if that is known
//     unknown code             neither `node` nor `module`
//
// `address` is the instruction that ran or lies within a call; it is 0 if unknown, and always for
// a library, region or wrapped call. A wrapped call's `module` is the library that served it.
typedef struct {
    uint32_t parent;
    uint32_t node;
    uint32_t module;
    uint32_t name;
    uint32_t flags;
    uint32_t reserved;
    uint64_t function;
    uint64_t address;
} ProfileStack;

// One timed call, for the timeline.
typedef struct {
    uint32_t node; // the site or path
    uint32_t reserved;
    uint64_t start_ns; // since ProfileProcess.start_unix_ns
    uint64_t duration_ns;
} ProfileEvent;
