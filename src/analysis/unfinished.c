#include "analysis/unfinished.h"

#include "analysis/number_list.h"
#include "profile/live.h"
#include "profile/record.h"

// The processes whose profiles are snapshots for the same reason.
typedef struct {
    NumberList ranks, others;
    uint64_t oldest_unix_ns;
} Snapshots;

static char *age_text(uint64_t unix_ns)
{
    double seconds = MAX((double)g_get_real_time() / G_USEC_PER_SEC - (double)unix_ns / 1e9, 0);
    if (seconds < 120)
        return g_strdup_printf("%.1f s", seconds);
    if (seconds < 120 * 60)
        return g_strdup_printf("%.0f minutes", seconds / 60);
    if (seconds < 48 * 3600)
        return g_strdup_printf("%.0f hours", seconds / 3600);
    return g_strdup_printf("%.0f days", seconds / (24 * 3600));
}

static void add_snapshot(Snapshots *group, const ProfileProcess *header)
{
    uint64_t taken_unix_ns = header->start_unix_ns + header->wall_ns;
    if (!group->oldest_unix_ns || taken_unix_ns < group->oldest_unix_ns)
        group->oldest_unix_ns = taken_unix_ns;
    if (header->rank >= 0 && !(header->flags & PROCESS_FORKED))
        number_list_add(&group->ranks, header->rank, header->rank);
    else
        number_list_add(&group->others, header->pid, header->pid);
}

static void name_snapshots(Profile *profile, Life life, const char *who, const char *age)
{
    if (life == LIFE_RUNNING)
        profile_add_notice(profile, NOTICE_ENDING,
                           "Still running: %s. This partial profile is a snapshot, %s old.", who,
                           age);
    else
        profile_add_notice(
            profile, NOTICE_ENDING,
            "The profile is partial: %s (%s). What came after the last snapshot, "
            "%s before this report, is missing.",
            who, life == LIFE_ENDED ? "killed or aborted" : "killed, aborted or still running",
            age);
}

static void name_partial_processes(Profile *profile)
{
    Snapshots by_life[LIFE_UNKNOWN + 1] = {0};
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        const ProfileProcess *header = &process->header;
        profile->incomplete |= header->ending == ENDING_PARTIAL;
        if (process->origin.flags & ORIGIN_LOST_CHILD) {
            profile->incomplete = true;
            profile_add_notice(profile, NOTICE_ENDING,
                               "The processes that were started after chroot left no profile.");
        }
        // One that stepped aside has left a notice of its own.
        if (header->ending == ENDING_PARTIAL && !(process->origin.flags & ORIGIN_STEPPED_ASIDE))
            add_snapshot(&by_life[origin_life(process->host, process->origin.pid_space, header->pid,
                                              header->start_unix_ns + header->wall_ns)],
                         header);
    }
    for (Life life = LIFE_ENDED; life <= LIFE_UNKNOWN; life++) {
        const Snapshots *group = &by_life[life];
        g_autofree char *age = age_text(group->oldest_unix_ns);
        g_autofree char *ranks = number_list_text(&group->ranks, "rank", "ranks");
        g_autofree char *others = number_list_text(&group->others, "process", "processes");
        if (group->ranks.count)
            name_snapshots(profile, life, ranks, age);
        if (group->others.count)
            name_snapshots(profile, life, others, age);
    }
}

static void name_unwritten_processes(Profile *profile, const char *dir)
{
    g_autoptr(GArray) pids = live_unwritten(dir);
    NumberList list = {0};
    for (unsigned i = 0; i < pids->len; i++)
        number_list_add(&list, g_array_index(pids, uint32_t, i), g_array_index(pids, uint32_t, i));
    g_autofree char *who = number_list_text(&list, "process", "processes");
    profile->incomplete |= list.count > 0;
    if (list.count)
        profile_add_notice(profile, NOTICE_ENDING,
                           "Left no profile: %s (killed early, unable to write, or just begun).",
                           who);
}

static void name_unseen_programs(Profile *profile, const char *dir)
{
    g_autoptr(RunRecord) record = run_record_read(dir);
    for (unsigned i = 0; record && i < record->unseen->len; i++) {
        profile->incomplete = true;
        profile_add_notice(profile, NOTICE_ENDING, "%s", (const char *)record->unseen->pdata[i]);
    }
}

void unfinished_add_notices(Profile *profile, char *const *runs)
{
    name_partial_processes(profile);
    for (char *const *run = runs; *run; run++) {
        if (!g_file_test(*run, G_FILE_TEST_IS_DIR))
            continue;
        name_unwritten_processes(profile, *run);
        name_unseen_programs(profile, *run);
    }
}
