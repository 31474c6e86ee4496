// The time of OpenMP's teams, whichever library runs them. Only work is timed. The rest of a team's
// time, from the fork to the join, is waiting, whether its threads spin or sleep.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A parallel region as one thread opens it through one stack. It lasts for good.
typedef struct Region Region;

// A thread's place in its innermost team.
typedef struct {
    struct Share *share; // NULL outside all
    bool is_working, is_at_barrier, is_opener;
    bool has_samples;    // since the last barrier
    uint8_t phase;       // counts the barriers
    uint64_t since;      // when it last began to work
    uint64_t lock_ticks; // its waits for locks until then
    uint64_t phase_ticks;
} Member;

// One run of a region.
typedef struct {
    Region *region; // NULL if it is not recorded
    const Member *opener;
    Member outer;
    uint64_t start;
    unsigned threads;
} Team;

// On the thread that opens a region, around the library's call. `body` is the outlined function.
void team_fork(Team *team, const void *body);
void team_join(Team *team);

// On each member, around the body. Afterwards it is at the closing barrier, where it may run tasks.
// The opener calls `size` to learn how many they are. `here` is the PROFWRAP_HERE of the function
// that calls the body. Pass the result of the first to the second.
bool team_enter(Team *team, int (*size)(void), void *here);
void team_leave(bool is_adopted);

// Around any other wait. The first returns whether the second is to be called.
bool team_wait(bool is_barrier);
void team_resume(bool is_barrier);

// Around a task, which may run within a wait. Pass the result of the first to the second.
typedef struct {
    bool was_waiting, was_at_barrier, is_adopted;
} TaskStart;
TaskStart team_begin_task(void *here);
void team_end_task(TaskStart start);
