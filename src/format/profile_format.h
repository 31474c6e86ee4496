// The files that the runtime writes and prof-report reads; profwrap-profile(5) is their manual.
//
//     profwrap.out/RUN/NAME.prof    one per process; the run folder's mtime is its latest write
//     profwrap.out/symbols/KEY      an ELF file: a module's headers, symbols, notes and debug
//                                   sections, with its code and data turned into SHT_NOBITS
//
// A .prof file is a header, then chunks, ending with CHUNK_END. Numbers are little-endian, and
// times are nanoseconds. A reader skips chunks of kinds that it does not know.
#pragma once

#include <stdint.h>

#define PROFILE_OUTPUT_DIR "profwrap.out"
#define PROFILE_SYMBOLS_DIR "symbols"
#define PROFILE_SUFFIX ".prof"
#define PROFILE_MAGIC "PROFWRAP"

enum { PROFILE_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t reserved;
} ProfileHeader;

// Followed by `size` bytes, then by zeros up to a multiple of 8.
typedef struct {
    uint32_t kind;
    uint32_t reserved;
    uint64_t size;
} ProfileChunk;

typedef enum {
    CHUNK_END = 0,
    CHUNK_PROCESS = 1, // first: ProfileProcess, then the program's path and the host, NUL-ended
    CHUNK_MODULE = 2,  // ProfileModule, then its KEY in symbols/ and its path, NUL-ended
    CHUNK_NAME = 3,    // the NUL-ended name of a library call or region; numbered from 0 in order
    CHUNK_NOTICE = 4,  // a NUL-ended sentence that the report passes on to the user

    // Each thread has a CHUNK_THREAD, then a CHUNK_NODES, then chunks that refer to those nodes.
    CHUNK_THREAD = 5,  // ProfileThread
    CHUNK_NODES = 6,   // ProfileNode[]; a parent precedes its children, and node 0 is the root
    CHUNK_SAMPLES = 7, // ProfileSample[]
    CHUNK_EVENTS = 8,  // ProfileEvent[], in the order in which the calls ended

    // Described in the other headers of this folder.
    CHUNK_FILES = 16,
    CHUNK_MESSAGES = 17,
    CHUNK_COUNTER_NAMES = 18,
    CHUNK_COUNTERS = 19,
    CHUNK_JOB = 20,
    CHUNK_EDGE_COUNTS = 24,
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
    PROCESS_LIGHT = 4,        // ran in light mode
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

// An instrumented program or library. Modules are numbered from 0 in order of appearance, and
// addresses in them are those of the ELF file, not of the running process.
typedef struct {
    uint32_t is_program;
    uint32_t reserved;
    uint64_t modified_unix_ns; // the file's time when it was loaded
} ProfileModule;

enum { PROFILE_NO_MODULE = UINT32_MAX };

typedef enum {
    THREAD_PATHS_FOLDED = 1, // the cap on call paths was reached; see NODE_FOLDED
    THREAD_TOO_DEEP = 2,     // calls nested past the limit were counted under the deepest caller
} ProfileThreadFlags;

typedef struct {
    uint32_t number;  // 0, 1, ... in order of their first call
    uint32_t threads; // above 1 when later threads took over the tree of one that had ended
    uint32_t flags;
    uint32_t samples;           // CPU samples taken in all
    uint64_t overhead_ns;       // time in the hooks; not part of any node's self_ns
    uint64_t shortest_event_ns; // a full trace buffer dropped the events shorter than this
} ProfileThread;

typedef enum {
    NODE_ROOT,     // its self_ns is time outside all instrumented functions
    NODE_FUNCTION, // `address` lies within the function, in module `owner`
    NODE_MPI,      // this and the following kinds: `owner` is the number of a CHUNK_NAME
    NODE_IO,
    NODE_WAIT,
    NODE_REGION,
} ProfileNodeKind;

typedef enum {
    // A call back into an ancestor. It holds only `calls`; time and callees go to that ancestor.
    NODE_RECURSIVE = 1,
    // Light mode switched the function's hooks off, so `calls` is a lower bound.
    NODE_CALLS_AT_LEAST = 2,
    // Hangs under the root, and stands for all new paths to its function once the cap was reached.
    NODE_FOLDED = 4,
    // Some calls were not timed with the clock, so self_ns rests on samples.
    NODE_SAMPLED = 8,
} ProfileNodeFlags;

// One call path. Its total time is the sum of self_ns over its subtree. Siblings may name the same
// function (clones, a library loaded twice); a reader merges them.
typedef struct {
    uint32_t parent;
    uint16_t kind;
    uint16_t flags;
    uint32_t owner;
    uint32_t samples; // CPU samples that fell on this path itself
    uint64_t address;
    uint64_t calls;
    uint64_t self_ns;
    uint64_t bytes_out; // sent or written
    uint64_t bytes_in;  // received or read
} ProfileNode;

typedef enum {
    // Part of the node's self time. `address` is the instruction that ran or, for time in a library
    // that is not instrumented, lies within the call instruction that led there.
    SAMPLE_SELF,
    // Time in the node's children. `address` lies within the call instruction.
    SAMPLE_CALL,
} ProfileSampleKind;

// Where in a function the time went. The same node and address may occur more than once.
typedef struct {
    uint32_t node;
    uint32_t kind;
    uint32_t module; // PROFILE_NO_MODULE when the place is unknown
    uint32_t count;
    uint64_t address;
    uint64_t ns;
} ProfileSample;

// One timed call, for the timeline.
typedef struct {
    uint32_t node;
    uint32_t reserved;
    uint64_t start_ns; // since ProfileProcess.start_unix_ns
    uint64_t duration_ns;
} ProfileEvent;
