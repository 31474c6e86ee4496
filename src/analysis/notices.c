#include "analysis/notices.h"

#include "analysis/number_list.h"
#include "analysis/unfinished.h"
#include "binary/symbols.h"
#include "profile/names.h"
#include "profile/origin.h"

#include <signal.h>

enum { HIGH_OVERHEAD_PERCENT = 10, MAX_CULPRITS = 5 };
// Overhead is measured by sampling, and less than this is a handful of samples.
enum { MIN_NOTABLE_OVERHEAD_NS = 20 * 1000 * 1000 };

static void name_missing_ranks(Profile *profile)
{
    struct {
        NumberList missing;
        uint32_t expected, size;
    } *jobs = g_malloc0_n(profile->parts, sizeof *jobs);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        const ProfileProcess *header = &process->header;
        typeof(jobs) job = &jobs[process->part];
        if (header->rank < 0)
            continue;
        job->size = MAX(job->size, MAX(header->ranks, (uint32_t)header->rank + 1));
        if (header->flags & PROCESS_FORKED)
            continue;
        if ((uint32_t)header->rank > job->expected)
            number_list_add(&job->missing, job->expected, header->rank - 1);
        job->expected = (uint32_t)header->rank + 1;
    }
    for (typeof(jobs) job = jobs; job < jobs + profile->parts; job++) {
        if (job->expected < job->size)
            number_list_add(&job->missing, job->expected, job->size - 1);
        if (job->missing.count == 0)
            continue;
        profile->incomplete = true;
        g_autofree char *who = number_list_text(&job->missing, "rank", "ranks");
        profile_add_notice(profile, NOTICE_ENDING,
                           "Missing from this job of %u: %s, which left no readable profile.",
                           job->size, who);
    }
    g_free(jobs);
}

static void name_ranks(Profile *profile, const NumberList *ranks, const char *what)
{
    g_autofree char *who = number_list_text(ranks, "rank", "ranks");
    if (ranks->count)
        profile_add_notice(profile, NOTICE_ENDING, "%s: %s.", what, who);
}

static void name_mpi_endings(Profile *profile)
{
    NumberList aborted = {0}, unstarted = {0}, unfinished = {0}, paused = {0};
    int code = 0;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        int rank = process->header.rank;
        uint32_t stage = process->job.stage;
        // A snapshot says nothing of how its rank ended.
        bool has_ended = process->header.ending != ENDING_PARTIAL;
        if (rank < 0)
            continue;
        if (stage == JOB_ABORTED && !aborted.count)
            code = process->job.abort_code;
        if (stage == JOB_ABORTED)
            number_list_add(&aborted, rank, rank);
        else if (has_ended && stage == JOB_INITIALIZING)
            number_list_add(&unstarted, rank, rank);
        else if (has_ended && stage == JOB_RUNNING)
            number_list_add(&unfinished, rank, rank);
        if (process->job.flags & JOB_PAUSED)
            number_list_add(&paused, rank, rank);
    }
    profile->incomplete |= aborted.count > 0;
    g_autofree char *abort_text = g_strdup_printf("Called MPI_Abort (code %d)", code);
    name_ranks(profile, &aborted, abort_text);
    name_ranks(profile, &unstarted, "Ended within MPI_Init");
    name_ranks(profile, &unfinished, "Ended without MPI_Finalize");
    name_ranks(profile, &paused,
               "MPI calls after MPI_Pcontrol(0) count as their callers' own time");
}

typedef struct {
    NumberList ranks;
    NumberList others;
} EndedAlike;

static void group_add(EndedAlike *group, const ProfileProcess *header)
{
    if (header->rank >= 0 && !(header->flags & PROCESS_FORKED))
        number_list_add(&group->ranks, header->rank, header->rank);
    else
        number_list_add(&group->others, header->pid, header->pid);
}

static void name_group(Profile *profile, const EndedAlike *group, const char *before,
                       const char *after)
{
    g_autofree char *ranks = number_list_text(&group->ranks, "rank", "ranks");
    g_autofree char *others = number_list_text(&group->others, "process", "processes");
    if (group->ranks.count)
        profile_add_notice(profile, NOTICE_ENDING, "%s: %s%s", before, ranks, after);
    if (group->others.count)
        profile_add_notice(profile, NOTICE_ENDING, "%s: %s%s", before, others, after);
}

static void name_bad_endings(Profile *profile)
{
    g_autofree EndedAlike *killed = g_new0(EndedAlike, NSIG);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        const ProfileProcess *header = &process->header;
        if (origin_ended_in_pipeline(&process->origin, header) &&
            profile->processes->len > profile->rounds)
            continue;
        profile->incomplete |= header->ending == ENDING_SIGNAL;
        if (header->ending == ENDING_SIGNAL)
            group_add(&killed[header->signal < NSIG ? header->signal : 0], header);
    }
    for (int number = 0; number < NSIG; number++) {
        if (killed[number].ranks.count + killed[number].others.count == 0)
            continue;
        g_autofree char *cause =
            g_strdup_printf("Ended by signal %d (%s)", number, strsignal(number));
        name_group(profile, &killed[number], cause, ".");
    }
}

static void name_limits_reached(Profile *profile)
{
    uint32_t flags = 0;
    for (const CallPath *path = profile->root->first_child; path; path = path->next_sibling)
        flags |= path->cost.flags & COST_FOLDED ? THREAD_PATHS_FOLDED : 0;
    for (unsigned i = 0; i < profile->threads->len; i++)
        flags |= ((const Thread *)profile->threads->pdata[i])->header.flags;
    if (flags & THREAD_PATHS_FOLDED)
        profile_add_notice(
            profile, NOTICE_LIMIT,
            "The cap on call paths was reached, so further paths were folded to the top "
            "of the tree. Calls and self times are right, but the total times of their "
            "callers leave them out.");
    if (flags & THREAD_TOO_DEEP)
        profile_add_notice(profile, NOTICE_LIMIT,
                           "Calls nested past the limit were counted under the deepest caller "
                           "within it.");
}

// Hooks cost the same for every call, so the overhead divides as the calls do.
static char *name_most_called(const Profile *profile)
{
    const Function *top[MAX_CULPRITS + 1] = {0};
    double all_calls = 0;
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        if (function->kind != KIND_FUNCTION || function->cost.calls == 0)
            continue;
        all_calls += (double)function->cost.calls;
        int place = MAX_CULPRITS;
        for (; place > 0 && (!top[place - 1] || top[place - 1]->cost.calls < function->cost.calls);
             place--)
            top[place] = top[place - 1];
        top[place] = function;
    }
    GString *text = g_string_new(NULL);
    g_auto(GStrv) names = g_new0(char *, MAX_CULPRITS + 1);
    double shares[MAX_CULPRITS] = {0}, named = 0;
    for (int i = 0; i < MAX_CULPRITS && top[i]; i++) {
        // Instances of one template share their bare name, and so one entry.
        g_autofree char *name = function_name_bare(top[i]->name);
        int entry = 0;
        while (names[entry] && strcmp(names[entry], name) != 0)
            entry++;
        if (!names[entry])
            names[entry] = g_steal_pointer(&name);
        shares[entry] += 100 * (double)top[i]->cost.calls / all_calls;
    }
    for (int i = 0; names[i] && shares[i] >= 1; i++) {
        g_string_append_printf(text, "%s%s (%.0f%%)", i ? ", " : "", names[i], shares[i]);
        named += shares[i];
    }
    if (top[0] && named < 75)
        g_string_append_printf(text, "%s (see --sort calls)",
                               named > 0 ? " and others" : "many alike");
    return g_string_free(text, text->len == 0);
}

static void name_overhead(const Work *work)
{
    double percent = work_overhead_percent(work);
    if (percent <= HIGH_OVERHEAD_PERCENT ||
        work->profile->time.overhead_ns < MIN_NOTABLE_OVERHEAD_NS)
        return;
    g_autofree char *culprits = name_most_called(work->profile);
    if (culprits)
        profile_add_notice(work->profile, NOTICE_ADVICE,
                           "The profiler took %.0f%% of the time, which the figures leave out. "
                           "Most calls were of: %s.",
                           percent, culprits);
}

// A function that has no symbol is named after its file and address.
static bool is_nameless(const Function *function)
{
    const Module *module = function->module;
    return function->kind == KIND_FUNCTION && module && module->symbols &&
           !symbols_find(module->symbols, function->address);
}

// Only those that matter: a script starts many stripped programs.
static void name_stripped_files(const Work *work)
{
    Profile *profile = work->profile;
    enum { MOST_NAMED = 5, LEAST_PERCENT = 1 };
    g_autofree bool *met = g_new0(bool, profile->modules->len);
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned count = 0;
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        bool matters = function->cost.calls ||
                       work_of_function(work, function).total_ns > work->ns / 100 * LEAST_PERCENT;
        if (!matters || !is_nameless(function) || met[function->module->index] ||
            program_is_mpi_launcher(function->module->path))
            continue;
        met[function->module->index] = true;
        if (count++ < MOST_NAMED)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", function->module->path);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(names, " and %u more", count - MOST_NAMED);
    if (count)
        profile_add_notice(profile, NOTICE_NAMES,
                           "Functions of %s appear as addresses, since %s stripped. Run %s "
                           "unstripped for their names.",
                           names->str, count > 1 ? "they were" : "it was",
                           count > 1 ? "them" : "it");
}

static void suggest_instrumenting(Profile *profile)
{
    for (unsigned i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        if (function->kind == KIND_FUNCTION && function->cost.flags & COST_COUNTED)
            return;
    }
    if (profile->samples && !profile->narrowed)
        profile_add_notice(profile, NOTICE_ADVICE,
                           "The functions were only sampled. For their call counts and loops, "
                           "build with prof-wrap.");
}

void notices_add(const Work *work, char *const *runs, bool all_ranks)
{
    Profile *profile = work->profile;
    if (all_ranks)
        name_missing_ranks(profile);
    name_bad_endings(profile);
    unfinished_add_notices(profile, runs);
    name_mpi_endings(profile);
    name_limits_reached(profile);
    name_stripped_files(work);
    if (profile->flags & PROCESS_DURING_BUILD)
        profile_notice(profile, "This run was made during a build.");
    name_overhead(work);
    suggest_instrumenting(profile);
}
