#include "runtime/output/snapshots.h"

#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"
#include "runtime/output/run.h"
#include "runtime/output/writer.h"
#include "runtime/record/frames.h"

#include <errno.h>

#define FIRST_TICKS (250000 * NOMINAL_TICKS_PER_US)
#define LONGEST_INTERVAL_NS (UINT64_C(30) * NS_PER_SECOND)

#define LOOK_TICKS (200000 * NOMINAL_TICKS_PER_US)
#define SECOND_TICKS (1000000 * NOMINAL_TICKS_PER_US)

// Writing may take this small a part of the time.
enum { TIME_PER_WRITING = 200 };

Snapshots snapshots;

static uint64_t due_tick, writing_ticks, blind_paid_until_tick;
static uint64_t answered_ns; // the mtime of the latest request

void snapshots_start(void)
{
    due_tick = process.start.ticks + FIRST_TICKS;
    snapshots = (Snapshots){.look_tick = due_tick};
}

// As long again as the run has taken so far, but long enough for the writing not to matter.
static uint64_t next_interval(Moment now)
{
    uint64_t run_ticks = now.ticks - process.start.ticks;
    uint64_t longest = scale(LONGEST_INTERVAL_NS, run_ticks, now.ns - process.start.ns);
    uint64_t ticks = run_ticks > FIRST_TICKS ? run_ticks : FIRST_TICKS;
    ticks = ticks > TIME_PER_WRITING * writing_ticks ? ticks : TIME_PER_WRITING * writing_ticks;
    return ticks < longest ? ticks : longest;
}

uint64_t snapshots_ns_until_due(void)
{
    // The nominal rate will do for this.
    return elapsed(clock_ticks(), due_tick) / NOMINAL_TICKS_PER_US * 1000;
}

static bool is_requested(void)
{
    struct stat request;
    if (system_call(SYS_newfstatat, AT_FDCWD, run_request_path(), &request, AT_SYMLINK_NOFOLLOW) !=
            0 ||
        (request.st_uid != 0 && request.st_uid != system_call(SYS_getuid)) ||
        timespec_to_ns(request.st_mtim) == answered_ns)
        return false;
    answered_ns = timespec_to_ns(request.st_mtim);
    return true;
}

bool snapshots_look(uint64_t tick)
{
    int saved_errno = errno;
    // Keeps the other threads from looking as well.
    bool is_due_sooner = due_tick > tick && due_tick < tick + LOOK_TICKS;
    snapshots.look_tick = is_due_sooner ? due_tick : tick + LOOK_TICKS;
    bool is_due = is_requested() || tick >= due_tick;
    errno = saved_errno;
    return is_due;
}

void snapshot_take_while_waiting(void)
{
    uint64_t start = clock_ticks();
    snapshots.has_one = true;
    writer_save(ENDING_PARTIAL, 0);
    Moment now = clock_now();
    writing_ticks = elapsed(start, now.ticks);
    due_tick = now.ticks + next_interval(now);
}

void snapshot_before_blind_wait(void)
{
    enum { LONGEST_BURST = 4 };
    uint64_t now = clock_ticks(), price = TIME_PER_WRITING * writing_ticks;
    if (blind_paid_until_tick > now + LONGEST_BURST * SECOND_TICKS)
        return;
    blind_paid_until_tick = blind_paid_until_tick > now ? blind_paid_until_tick : now;
    blind_paid_until_tick += price > SECOND_TICKS ? price : SECOND_TICKS;
    snapshot_take_while_waiting();
}

void snapshot_take(Thread *thread)
{
    frames_begin_overhead(thread);
    snapshot_take_while_waiting();
    frames_end_overhead(thread);
}
