#include "analysis/analysis.h"

#include "analysis/notices.h"
#include "loops/annotate.h"

// Takes over `paths`.
static Analysis *load(char **paths, const AnalysisOptions *options, GError **error)
{
    g_autoptr(WorkSurvey) survey = work_survey_new();
    ProfileOptions reading = options->reading;
    reading.more_runs = (const char *const *)paths + 1;
    reading.visit_thread = work_survey_thread;
    reading.visit_data = survey;
    Profile *profile = profile_load(*paths, &reading, error);
    if (!profile) {
        g_strfreev(paths);
        return NULL;
    }
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){.profile = profile,
                           .work = work_new(profile, survey, options->with_idle),
                           .name = g_path_get_basename(*paths),
                           .paths = paths,
                           .options = *options};
    notices_add(analysis->work, paths,
                reading.rank == PROFILE_ALL && g_file_test(*paths, G_FILE_TEST_IS_DIR));
    return analysis;
}

Analysis *analysis_load(const char *run, const AnalysisOptions *options, GError **error)
{
    return load(g_strdupv((char *[]){(char *)run, NULL}), options, error);
}

Analysis *analysis_load_selected(const Selection *selection, unsigned first, unsigned count,
                                 const AnalysisOptions *options, GError **error)
{
    char **paths = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        paths[i] = g_strdup(selection->paths->pdata[first + i]);
    Analysis *analysis = load(paths, options, error);
    if (analysis) {
        g_free(analysis->name);
        analysis->name = g_strdup(selection->names->pdata[first]);
        analysis->is_packed = selection->has_pack;
    }
    return analysis;
}

Analysis *analysis_load_repeat(const Analysis *whole, unsigned repeat)
{
    AnalysisOptions options = whole->options;
    options.reading.repeat = repeat;
    return load(g_strdupv(whole->paths), &options, NULL);
}

Analysis *analysis_load_rank(const Analysis *whole, int rank)
{
    AnalysisOptions options = whole->options;
    options.reading.rank = rank;
    options.reading.progress = NULL;
    return load(g_strdupv(whole->paths), &options, NULL);
}

void analysis_free(Analysis *analysis)
{
    for (LaneKind kind = 0; kind < LANE_KINDS; kind++)
        if (analysis->balances[kind].lanes)
            balance_clear(&analysis->balances[kind]);
    g_clear_pointer(&analysis->annotation, annotation_free);
    g_clear_pointer(&analysis->mpi_waits, mpi_waits_free);
    g_free(analysis->mpi_efficiency);
    g_clear_pointer(&analysis->openmp, openmp_free);
    g_clear_pointer(&analysis->timeline, timeline_free);
    work_free(analysis->work);
    profile_free(analysis->profile);
    g_free(analysis->name);
    g_strfreev(analysis->paths);
    g_free(analysis);
}

const Balance *analysis_balance(Analysis *analysis, LaneKind kind)
{
    if (!analysis->balances[kind].lanes)
        balances_find(analysis->work, analysis->balances);
    return &analysis->balances[kind];
}

// A line gets no part of the idle waiting in what it calls.
static GPtrArray *read_work_samples(const Work *work)
{
    GPtrArray *samples = profile_read_samples(work->profile);
    for (guint i = 0; i < samples->len; i++) {
        Sample *sample = samples->pdata[i];
        const CallPath *callee = sample->kind == SAMPLE_CALL ? sample->callee : NULL;
        if (callee && callee->cost.total_ns)
            sample->ns = (unsigned __int128)sample->ns * work_of_path(work, callee).total_ns /
                         callee->cost.total_ns;
    }
    return samples;
}

Annotation *analysis_annotation(Analysis *analysis)
{
    if (!analysis->annotation)
        analysis->annotation = annotate(analysis->profile, read_work_samples(analysis->work));
    return analysis->annotation;
}

const MpiWaits *analysis_mpi_waits(Analysis *analysis)
{
    return analysis->mpi_waits = analysis->mpi_waits ?: mpi_waits_find(analysis->profile);
}

MpiEfficiency analysis_mpi_efficiency(Analysis *analysis, const Function *phase)
{
    if (!phase && analysis->mpi_efficiency)
        return *analysis->mpi_efficiency;
    MpiEfficiency efficiency = mpi_efficiency(analysis->work, analysis_mpi_waits(analysis), phase);
    if (!phase)
        analysis->mpi_efficiency = g_memdup2(&efficiency, sizeof efficiency);
    return efficiency;
}

const Openmp *analysis_openmp(Analysis *analysis, const Function *phase)
{
    if (phase != analysis->openmp_phase)
        g_clear_pointer(&analysis->openmp, openmp_free);
    analysis->openmp_phase = phase;
    return analysis->openmp = analysis->openmp ?: openmp_of(analysis->profile, phase);
}

Efficiency analysis_efficiency(Analysis *analysis, const Function *phase)
{
    const Openmp *teams = analysis_openmp(analysis, phase);
    MpiEfficiency mpi = analysis_mpi_efficiency(analysis, phase);
    OpenmpEfficiency openmp = openmp_efficiency(teams);
    bool has_openmp = analysis->profile->narrowed && !phase
                          ? openmp_efficiency_of_period(analysis->profile, &openmp)
                          : teams->capacity_ns > 0;
    return (Efficiency){.has_mpi = mpi.ranks > 0,
                        .has_openmp = has_openmp,
                        .parallel = mpi.parallel * openmp.parallel,
                        .load_balance = mpi.load_balance * openmp.serial * openmp.load_balance,
                        .communication = mpi.communication * openmp.scheduling,
                        .mpi = mpi,
                        .openmp = openmp};
}

const Timeline *analysis_timeline(Analysis *analysis)
{
    if (!analysis->timeline && profile_has_timeline(analysis->profile))
        analysis->timeline = timeline_new(analysis->work);
    return analysis->timeline;
}
