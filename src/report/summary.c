#include "report/summary.h"

#include "analysis/usage.h"
#include "report/table.h"
#include "report/text.h"

#include <inttypes.h>

// Less than this share of the time is not worth a word.
static const double LEAST_PERCENT = 0.5;

static void append_count(GString *line, uint64_t count, const char *plural)
{
    g_string_append_printf(line, ", %" PRIu64 " %s", count, plural);
}

static char *describe_run(const Profile *profile)
{
    unsigned repeats = MAX(profile->repeats, 1);
    g_autofree char *program = g_path_get_basename(profile->program);
    g_autofree char *wall =
        text_duration((double)profile->wall_ns / (profile->narrowed ? 1 : repeats));
    g_autofree char *date = text_date(profile->start_unix_ns);
    GString *line = g_string_new(NULL);
    g_string_printf(line, profile->label ? "%s (%s)" : "%s", program, profile->label);
    g_string_append_printf(line, ": %s wall time", wall);
    if (profile->narrowed)
        g_string_append_printf(line, " from %g to %g s", (double)profile->period.from_ns / 1e9,
                               (double)(profile->period.to_ns - profile->period.to_ns % 1000000) /
                                   1e9);
    else if (repeats > 1)
        g_string_append_printf(line, " in each of %u repeats", repeats);
    else if (profile->rounds > 1)
        append_count(line, profile->rounds, "runs");
    if (profile->job_ranks > profile->ranks)
        g_string_append_printf(line, ", %u of %u ranks", profile->ranks, profile->job_ranks);
    else if (profile->job_ranks > 1)
        append_count(line, profile->ranks, "ranks");
    if (profile->processes->len > profile->ranks * profile->rounds)
        append_count(line, profile->processes->len / repeats, "processes");
    if (profile_thread_count(profile) > profile->processes->len)
        append_count(line, profile_thread_count(profile) / repeats, "threads");
    if (profile->flags & PROCESS_LIGHT)
        g_string_append(line, ", light mode");
    g_string_append_printf(line, ", run %s", date);
    return g_string_free(line, FALSE);
}

static char *describe_work(const Work *work)
{
    static const char *const names[ACTIVITIES] = {"compute", "libraries", "kernel",           "I/O",
                                                  "MPI",     "waiting",   "outside functions"};
    const Profile *profile = work->profile;
    g_autofree char *whole = text_duration((double)work->ns);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%s %s", whole,
                    profile->repeats > 1                       ? "over all repeats"
                    : profile->threads->len <= profile->rounds ? "measured"
                    : profile->threads->len == profile->ranks  ? "over all ranks"
                                                               : "over all threads");
    const char *separator = ":";
    for (Activity activity = 0; activity < ACTIVITIES; activity++) {
        double percent = cell_share(work->ns_by_activity[activity], work->ns).real;
        if (percent >= LEAST_PERCENT) {
            g_string_append_printf(line, "%s %.1f%% %s", separator, percent, names[activity]);
            separator = ",";
        }
    }
    if (work_overhead_percent(work) >= 0.05)
        g_string_append_printf(line, "; %.1f%% in the profiler", work_overhead_percent(work));
    return g_string_free(line, FALSE);
}

static void add_usage(GPtrArray *lines, const Profile *profile)
{
    Usage usage = usage_of(profile);
    if (!usage.user_ns.measured)
        return;
    g_autofree char *cpu = text_duration((double)(usage.user_ns.value + usage.system_ns.value));
    g_autofree char *system = text_duration((double)usage.system_ns.value);
    g_autofree char *peak = text_bytes(usage.peak_resident_bytes.value);
    g_ptr_array_add(lines, g_strdup_printf("%s CPU time (%s system), %" PRIu64
                                           " page faults, %s peak memory%s",
                                           cpu, system, usage.page_faults.value, peak,
                                           profile->processes->len > 1 ? " per process" : ""));
}

static void add_apart(GPtrArray *lines, const Work *work)
{
    const struct {
        uint64_t ns;
        const char *what;
    } parts[] = {
        {work->idle_ns, "idle"},
        {work->mpi_setup_ns, "starting and ending MPI"},
        {work->profile->time.preempted_ns, "waiting for a processor"},
    };
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *time = text_duration((double)parts[i].ns);
        if ((double)parts[i].ns > (double)work->ns * LEAST_PERCENT / 100)
            g_string_append_printf(list, "%s%s %s", list->len ? ", " : "", time, parts[i].what);
    }
    if (list->len)
        g_ptr_array_add(lines, g_strconcat("Set apart: ", list->str, NULL));
}

static void add_efficiency(GPtrArray *lines, Analysis *analysis)
{
    Efficiency all = analysis_efficiency(analysis, NULL);
    if (all.mpi.ranks > 1 && all.has_openmp)
        g_ptr_array_add(lines,
                        g_strdup_printf("Parallel efficiency %.2f: MPI %.2f, OpenMP %.2f",
                                        all.parallel, all.mpi.parallel, all.openmp.parallel));
    else if (all.mpi.ranks > 1)
        g_ptr_array_add(lines, g_strdup_printf("Parallel efficiency %.2f: load balance %.2f, "
                                               "communication %.2f",
                                               all.parallel, all.load_balance, all.communication));
    else if (all.has_openmp && analysis->profile->narrowed)
        g_ptr_array_add(lines, g_strdup_printf("Parallel efficiency %.2f", all.parallel));
    else if (all.has_openmp)
        g_ptr_array_add(lines, g_strdup_printf("Parallel efficiency %.2f: serial code %.2f, load "
                                               "balance %.2f, scheduling %.2f",
                                               all.openmp.parallel, all.openmp.serial,
                                               all.openmp.load_balance, all.openmp.scheduling));
}

GPtrArray *summary_lines(Analysis *analysis)
{
    const Work *work = analysis->work;
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(lines, describe_run(work->profile));
    g_ptr_array_add(lines, describe_work(work));
    add_usage(lines, work->profile);
    add_apart(lines, work);
    add_efficiency(lines, analysis);
    return lines;
}

char *summary_of_finding(const Finding *finding)
{
    g_autofree char *gain = gain_text(finding->gain);
    return g_strdup_printf("%s%s: %s", gain ?: "Gain unknown", gain ? " could be saved" : "",
                           finding->evidence);
}
