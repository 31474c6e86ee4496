#include "runtime/output/snapshots.h"

#include "runtime/base/process.h"
#include "runtime/output/writer.h"
#include "runtime/record/frames.h"
#include "runtime/sources/sample/sampler.h"

#define FIRST_TICKS (250000 * NOMINAL_TICKS_PER_US)
#define LONGEST_INTERVAL_NS (UINT64_C(30) * NS_PER_SECOND)

Snapshots snapshots;

void snapshots_start(void)
{
    snapshots = (Snapshots){.due_tick = process.start.ticks + FIRST_TICKS};
}

// As long again as the run has taken so far, but long enough for the writing not to matter.
static uint64_t next_interval(Moment now, uint64_t writing_ticks)
{
    uint64_t run_ticks = now.ticks - process.start.ticks;
    uint64_t longest = scale(LONGEST_INTERVAL_NS, run_ticks, now.ns - process.start.ns);
    uint64_t ticks = run_ticks > FIRST_TICKS ? run_ticks : FIRST_TICKS;
    ticks = ticks > 200 * writing_ticks ? ticks : 200 * writing_ticks;
    return ticks < longest ? ticks : longest;
}

uint64_t snapshots_ns_until_due(void)
{
    // The nominal rate will do for a look at whether one is due.
    uint64_t ns = elapsed(clock_ticks(), snapshots.due_tick) / NOMINAL_TICKS_PER_US * 1000;
    return ns < LONGEST_INTERVAL_NS ? ns : LONGEST_INTERVAL_NS;
}

void snapshot_take_while_waiting(void)
{
    uint64_t start = clock_ticks();
    // Keeps the other threads from trying as well.
    snapshots = (Snapshots){start + FIRST_TICKS, .has_one = true};
    writer_save(ENDING_PARTIAL, 0);
    Moment now = clock_now();
    snapshots.due_tick = now.ticks + next_interval(now, elapsed(start, now.ticks));
}

void snapshot_take(Thread *thread)
{
    uint64_t start = frames_change_owner(thread, thread->owner);
    snapshot_take_while_waiting();
    sampler_skip(thread);
    thread->last_tick = clock_ticks();
    thread->overhead_ticks += elapsed(start, thread->last_tick);
}
