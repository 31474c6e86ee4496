#include "runtime/sources/openmp/team.h"

#include "runtime/base/hash.h"
#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/record/adoption.h"
#include "runtime/record/frames.h"
#include "runtime/sources/events.h"
#include "runtime/sources/locks/contention.h"

// Beyond this, a thread's regions are told apart only by their body.
enum { MOST_REGIONS = 1 << 12 };

// One thread's part in a region.
typedef struct Share {
    Record record;
    Region *region;
    Stack *copy; // of the opener's stack, in any other member
    uint64_t work_ticks, lock_ticks, tasks;
} Share;

struct Region {
    Record record;
    const Stack *stack;
    FileAddress body;
    uint32_t opener, number;
    bool is_nested;

    // Only its opener writes these.
    _Alignas(64) Share *share;
    uint64_t entries, wall_ticks, team_ticks, critical_ticks;
    uint64_t longest_ticks; // in this run so far: the sum of each phase's `most_ticks`
    unsigned threads;       // in its largest team
    int size;               // of the team now

    // The most work of a member since the last barrier. The opener reads and clears one after a
    // barrier while the others may already be filling the other.
    _Alignas(64) uint64_t most_ticks[2];
    int waiting[2]; // members at the barrier, likewise
};

enum { PHASE_STACKS = 32 };

typedef struct {
    Table regions, shares;
    // Where the thread has been sampled since the last barrier.
    struct {
        Stack *stack;
        uint64_t ns;
    } sampled[PHASE_STACKS];
    unsigned sampled_count;
    Arena arena;
} Teams;

static const char thread_teams; // the key of its storage in each thread

METRIC(arrived_last, METRIC_ARRIVED_LAST, "ns", 0);
METRIC(arrived_first, METRIC_ARRIVED_FIRST, "ns", 0);

static __thread Member member;

static Teams *own_teams(void)
{
    return event_storage(&thread_teams, sizeof(Teams));
}

static Share *find_share(Teams *teams, Region *region, bool is_opener)
{
    Share *share = records_find(&teams->shares, (uintptr_t)region);
    if (share)
        return share;
    Share fresh = {.record.key = (uintptr_t)region, .region = region};
    if (!is_opener)
        fresh.copy = adoption_copy(region->stack);
    return records_add(&teams->shares, &teams->arena, &fresh, sizeof fresh);
}

// Walking the stack at each entry would cost too much. Calls through different paths all but always
// differ in the depth of the stack, or in the innermost call with hooks.
static Region *find_region(Teams *teams, const void *body, void *here)
{
    Thread *thread = thread_current();
    bool is_nested = member.share && member.is_working;
    uint64_t plain_key = key_with((uintptr_t)body, is_nested);
    uint64_t key = key_with(key_with(plain_key, (uintptr_t)here), (uintptr_t)thread->path);
    Region *region = records_find(&teams->regions, key);
    if (!region && teams->regions.size >= MOST_REGIONS)
        region = records_find(&teams->regions, key = plain_key);
    if (!region) {
        Region fresh = {.record.key = key,
                        .stack = event_stack(here),
                        .body = file_address((uintptr_t)body),
                        .opener = thread->number,
                        .number = teams->regions.size,
                        .is_nested = is_nested};
        region = records_add(&teams->regions, &teams->arena, &fresh, sizeof fresh);
    }
    if (region && !region->share)
        region->share = find_share(teams, region, true);
    return region && region->share ? region : NULL;
}

static void start_work(void)
{
    member.is_working = true;
    member.lock_ticks = thread_locks.waited_ticks;
    member.since = clock_ticks();
}

// `arrival` counts the members that have reached the barrier, this one included.
__attribute__((noinline)) static void charge_samples(int arrival)
{
    Thread *thread = frames_claim(call_position(PROFWRAP_HERE));
    if (!thread)
        return;
    Teams *teams = thread_find_data(thread, &thread_teams);
    bool is_first = arrival == 1, is_last = arrival == member.share->region->size;
    for (unsigned i = 0; is_first != is_last && i < teams->sampled_count; i++)
        values_add(&thread->arena, &teams->sampled[i].stack->values,
                   is_last ? &arrived_last : &arrived_first, teams->sampled[i].ns);
    teams->sampled_count = 0;
    member.has_samples = false;
    frames_release(thread);
}

static void stop_work(bool is_at_barrier)
{
    uint64_t waited = thread_locks.waited_ticks - member.lock_ticks;
    uint64_t ticks = elapsed(member.since + waited, clock_ticks());
    member.share->work_ticks += ticks;
    member.share->lock_ticks += waited;
    member.phase_ticks += ticks;
    member.is_working = false;
    member.is_at_barrier = is_at_barrier;
    if (!is_at_barrier)
        return;
    int arrival =
        __atomic_add_fetch(&member.share->region->waiting[member.phase % 2], 1, __ATOMIC_RELAXED);
    if (__builtin_expect(member.has_samples, 0))
        charge_samples(arrival);
    uint64_t *most = &member.share->region->most_ticks[member.phase % 2], seen = 0;
    while (seen < member.phase_ticks &&
           !__atomic_compare_exchange_n(most, &seen, member.phase_ticks, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        ;
}

static void end_phase(Region *region)
{
    __atomic_store_n(&region->waiting[member.phase % 2], 0, __ATOMIC_RELAXED);
    region->longest_ticks +=
        __atomic_exchange_n(&region->most_ticks[member.phase % 2], 0, __ATOMIC_RELAXED);
}

void team_fork(Team *team, const void *body)
{
    Teams *teams = own_teams();
    *team = (Team){teams ? find_region(teams, body, PROFWRAP_HERE) : NULL, &member, member,
                   .threads = 1};
    if (team->region)
        team->start = clock_ticks();
}

void team_join(Team *team)
{
    Region *region = team->region;
    if (region && member.share) {
        uint64_t ticks = elapsed(team->start, clock_ticks());
        end_phase(region);
        region->entries++;
        region->wall_ticks += ticks;
        region->team_ticks += ticks * team->threads;
        region->critical_ticks += region->longest_ticks * team->threads;
        region->longest_ticks = 0;
        region->threads = team->threads > region->threads ? team->threads : region->threads;
    }
    member = team->outer;
}

bool team_enter(Team *team, int (*size)(void), void *here)
{
    member = (Member){.is_opener = team->opener == &member};
    if (!team->region)
        return false;
    if (member.is_opener) {
        team->threads = team->region->size = size();
        member.share = team->region->share;
    } else {
        Teams *teams = own_teams();
        member.share = teams ? find_share(teams, team->region, false) : NULL;
    }
    if (!member.share)
        return false;
    start_work();
    return adoption_begin(member.share->copy, here);
}

void team_leave(bool is_adopted)
{
    if (is_adopted)
        adoption_end();
    team_wait(true);
}

bool team_wait(bool is_barrier)
{
    if (!member.is_working || process.has_stepped_aside)
        return false;
    stop_work(is_barrier);
    return true;
}

void team_resume(bool is_barrier)
{
    if (!member.share)
        return;
    if (is_barrier) {
        if (member.is_opener)
            end_phase(member.share->region);
        member.phase++;
        member.phase_ticks = 0;
    }
    start_work();
}

TaskStart team_begin_task(void *here)
{
    TaskStart start = {member.share && !member.is_working, member.is_at_barrier, false};
    if (member.share)
        member.share->tasks++;
    if (start.was_waiting) {
        if (start.was_at_barrier)
            __atomic_sub_fetch(&member.share->region->waiting[member.phase % 2], 1,
                               __ATOMIC_RELAXED);
        start_work();
        start.is_adopted = adoption_begin(member.share->copy, here);
    }
    return start;
}

void team_end_task(TaskStart start)
{
    if (start.is_adopted)
        adoption_end();
    if (start.was_waiting)
        team_wait(start.was_at_barrier);
}

static void note_sample(Thread *thread, const Stack *stack, const Metric *metric, uint64_t ns)
{
    (void)metric;
    Teams *teams = member.is_working && member.share && thread == thread_current()
                       ? thread_find_data(thread, &thread_teams)
                       : NULL;
    if (!teams)
        return;
    unsigned at = 0;
    while (at < teams->sampled_count && teams->sampled[at].stack != stack)
        at++;
    // In a full list the stack takes another's place, with a chance that keeps both their expected
    // times as they are.
    if (at == PHASE_STACKS) {
        uint64_t lot = hash_number(clock_ticks(), 32);
        at = lot % PHASE_STACKS;
        if (scale(teams->sampled[at].ns + ns, lot, UINT64_C(1) << 32) < ns)
            teams->sampled[at].stack = (Stack *)stack;
    } else if (at == teams->sampled_count) {
        teams->sampled[at].stack = (Stack *)stack;
        teams->sampled[teams->sampled_count++].ns = 0;
    }
    teams->sampled[at].ns += ns;
    member.has_samples = true;
}

static void leave_all(void)
{
    member = (Member){0};
}

static void end_thread(Thread *thread)
{
    (void)thread;
    leave_all();
}

static void write_shares(Output *output, const Thread *thread)
{
    const Teams *teams = thread_find_data(thread, &thread_teams);
    if (!teams)
        return;
    output_begin_chunk(output, CHUNK_OPENMP, sizeof(ProfileParallel));
    FOR_EACH_RECORD(Share, share, &teams->shares)
    {
        const Region *region = share->region;
        ProfileParallel record = {.stack = PROFILE_NONE,
                                  .module = region->body.module,
                                  .address = region->body.address,
                                  .opener = region->opener,
                                  .number = region->number,
                                  .flags = region->is_nested ? PARALLEL_NESTED : 0,
                                  .work_ns = output_ticks_to_ns(output, share->work_ticks),
                                  .lock_ns = output_ticks_to_ns(output, share->lock_ticks),
                                  .tasks = share->tasks};
        if (region->share == share) {
            record.stack = stack_number(region->stack);
            record.threads = region->threads;
            record.entries = region->entries;
            record.wall_ns = output_ticks_to_ns(output, region->wall_ticks);
            record.team_ns = output_ticks_to_ns(output, region->team_ticks);
            record.critical_ns = output_ticks_to_ns(output, region->critical_ticks);
        }
        output_write(output, &record, sizeof record);
    }
    output_end_chunk(output);
}

SOURCE(teams, .thread_end = end_thread, .stack_charged = note_sample, .fork = leave_all,
       .write_thread = write_shares);
