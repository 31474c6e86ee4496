// CHUNK_LOCKS and CHUNK_OPENMP: how a thread waited for the others. Each belongs to a thread.
#pragma once

#include <stdint.h>

typedef enum {
    LOCK_MUTEX,
    LOCK_READ_WRITE,
    LOCK_SPIN,
    LOCK_OPENMP,
    LOCK_CRITICAL,
    LOCK_KINDS,
} ProfileLockKind;

typedef enum {
    LOCK_USE_HELD = 1,      // the time is what others waited while this thread held the lock
    LOCK_USE_FIRST = 2,     // the first to wait for it
    LOCK_USE_HANDED_ON = 4, // another function released it than the one that took it
} ProfileLockUseFlags;

// The waits for one lock at one place, or the holds that made others wait. A lock that was free
// leaves no record.
typedef struct {
    uint32_t stack;  // at the wait or the release, by sampling; or PROFILE_NONE
    uint32_t module; // of the call that took the lock, or PROFILE_NONE
    uint64_t address;
    uint16_t kind;
    uint16_t flags;
    // A variable of the user's. With PROFILE_NONE the address only tells the process's locks apart,
    // and 0 stands for all that found no room in the table.
    uint32_t lock_module;
    uint64_t lock_address;
    uint64_t count;
    uint64_t ns;
} ProfileLockUse;

// Of a stack in a parallel region: its sampled time before barriers that its thread was the last,
// or the first, to reach.
#define METRIC_ARRIVED_LAST "arrived_last"
#define METRIC_ARRIVED_FIRST "arrived_first"

typedef enum {
    PARALLEL_NESTED = 1, // opened by a member of another team, which counts its time as work
} ProfileParallelFlags;

// A thread's part in the runs of one parallel region that were opened through one stack.
typedef struct {
    uint32_t stack;  // of the opening call, if this thread made it; else PROFILE_NONE
    uint32_t module; // of the function that the compiler made of its body, or PROFILE_NONE
    uint64_t address;
    uint32_t opener; // the number of the thread that opened it
    uint32_t number; // which, with `opener`, is the same in each member's record
    uint32_t flags;
    // From here to `critical_ns`, only the opener's record has values.
    uint32_t threads; // in its largest team
    uint64_t entries;
    uint64_t wall_ns;
    uint64_t team_ns; // the same, times the size of the team
    // The most work that one thread had from each barrier to the next, times the size of the team.
    uint64_t critical_ns;
    uint64_t work_ns; // in its body or its tasks, but not waiting for the team or a lock
    uint64_t lock_ns;
    uint64_t tasks;
} ProfileParallel;
