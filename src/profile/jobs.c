#include "profile/jobs.h"

#include "common/error.h"

// The moments that ranks share, the most exact first.
typedef enum { FIRST_STEP, END_OF_INIT, START, MOMENTS } Moment;

// The processes of one job that read the same clock.
typedef struct {
    uint64_t earliest_ns[MOMENTS]; // on that clock; UINT64_MAX if none of them got there
    const Process *first;
} Clock;

bool jobs_check_ranks(const Profile *profile, GError **error)
{
    // Processes are ordered by rank.
    g_autofree const Process **latest = g_new0(const Process *, profile->parts);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i], *other = latest[process->part];
        if (process->header.rank < 0 || process->job.stage < JOB_RUNNING)
            continue;
        if (other && other->header.rank == process->header.rank)
            return error_set(error,
                             "%s and %s are both rank %d, so they are of different jobs; move "
                             "one job's files to a folder of its own, or name a single file",
                             other->file, process->file, process->header.rank);
        latest[process->part] = process;
    }
    return true;
}

// Format 1 names no clock, and then a host's time of day has to do.
static uint64_t start_of(const Process *process)
{
    return process->job.clock ? process->job.clock_start_ns : process->header.start_unix_ns;
}

static Clock *clock_of(GHashTable *clocks, const Process *process)
{
    void *key = process->job.clock ? GSIZE_TO_POINTER(process->job.clock) : (void *)process->host;
    Clock *clock = g_hash_table_lookup(clocks, key);
    if (!clock) {
        clock = g_new(Clock, 1);
        *clock = (Clock){{UINT64_MAX, UINT64_MAX, UINT64_MAX}, process};
        g_hash_table_insert(clocks, key, clock);
    }
    return clock;
}

static void note_moments(Clock *clock, const Process *process)
{
    uint64_t since_start_ns[MOMENTS] = {process->job.first_step_ns, process->job.running_from_ns};
    for (Moment moment = 0; moment < MOMENTS; moment++)
        if (moment == START ||
            (since_start_ns[moment] && since_start_ns[moment] <= process->header.wall_ns))
            clock->earliest_ns[moment] =
                MIN(clock->earliest_ns[moment], start_of(process) + since_start_ns[moment]);
}

// What to add to a time on `clock` to get the time on `reference`.
static uint64_t offset_between(const Clock *clock, const Clock *reference)
{
    Moment moment = 0;
    while (moment < START && (clock->earliest_ns[moment] == UINT64_MAX ||
                              reference->earliest_ns[moment] == UINT64_MAX))
        moment++;
    return reference->earliest_ns[moment] - clock->earliest_ns[moment];
}

// A job whose launcher ran on none of its nodes can only be said to lie within the launcher's time.
static void fit_within(const GPtrArray *ranks, const Process *launcher)
{
    uint64_t start_ns = UINT64_MAX, end_ns = 0;
    for (unsigned i = 0; i < ranks->len; i++) {
        const ProfileProcess *header = &((const Process *)ranks->pdata[i])->header;
        start_ns = MIN(start_ns, header->start_unix_ns);
        end_ns = MAX(end_ns, header->start_unix_ns + header->wall_ns);
    }
    uint64_t earliest_ns = launcher->header.start_unix_ns;
    uint64_t latest_ns =
        earliest_ns + launcher->header.wall_ns - MIN(launcher->header.wall_ns, end_ns - start_ns);
    uint64_t shift_ns = CLAMP(start_ns, earliest_ns, latest_ns) - start_ns;
    for (unsigned i = 0; i < ranks->len; i++)
        ((Process *)ranks->pdata[i])->header.start_unix_ns += shift_ns;
}

static void align_job(const GPtrArray *ranks, const Process *launcher)
{
    g_autoptr(GHashTable) clocks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const Clock *reference = clock_of(clocks, ranks->pdata[0]);
    for (unsigned i = 0; i < ranks->len; i++) {
        const Process *process = ranks->pdata[i];
        Clock *clock = clock_of(clocks, process);
        note_moments(clock, process);
        if (launcher && process->host == launcher->host && reference->first->host != launcher->host)
            reference = clock;
    }
    uint64_t to_unix_ns = reference->first->header.start_unix_ns - start_of(reference->first);
    for (unsigned i = 0; i < ranks->len; i++) {
        Process *process = ranks->pdata[i];
        process->header.start_unix_ns =
            start_of(process) + offset_between(clock_of(clocks, process), reference) + to_unix_ns;
    }
    if (launcher && reference->first->host != launcher->host)
        fit_within(ranks, launcher);
}

// The longest process around a job: the command that prof-run was given, say.
static const Process *launcher_of(const Profile *profile, const Process *rank)
{
    const Process *longest = NULL;
    for (unsigned i = profile->processes->len; i-- > 0;) {
        const Process *process = profile->processes->pdata[i];
        if (process->header.rank >= 0)
            break;
        if (process->round == rank->round &&
            (!longest || process->header.wall_ns > longest->header.wall_ns))
            longest = process;
    }
    return longest;
}

void jobs_align_clocks(Profile *profile)
{
    g_autofree GPtrArray **jobs = g_new0(GPtrArray *, profile->parts);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        Process *process = profile->processes->pdata[i];
        if (process->header.rank < 0)
            break;
        jobs[process->part] = jobs[process->part] ? jobs[process->part] : g_ptr_array_new();
        g_ptr_array_add(jobs[process->part], process);
    }
    for (unsigned part = 0; part < profile->parts; part++) {
        if (!jobs[part])
            continue;
        align_job(jobs[part], launcher_of(profile, jobs[part]->pdata[0]));
        g_ptr_array_unref(jobs[part]);
    }
}
