#include "analysis/analysis.h"

#include "analysis/notices.h"
#include "loops/annotate.h"

Analysis *analysis_load(const char *run, const AnalysisOptions *options, GError **error)
{
    g_autoptr(WorkSurvey) survey = work_survey_new();
    ProfileOptions reading = options->reading;
    reading.visit_thread = work_survey_thread;
    reading.visit_data = survey;
    Profile *profile = profile_load(run, &reading, error);
    if (!profile)
        return NULL;

    Analysis *analysis = g_new0(Analysis, 1);
    analysis->profile = profile;
    analysis->work = work_new(profile, survey, options->with_idle);
    notices_add(analysis->work,
                reading.rank == PROFILE_ALL && g_file_test(run, G_FILE_TEST_IS_DIR));
    return analysis;
}

void analysis_free(Analysis *analysis)
{
    for (LaneKind kind = 0; kind < LANE_KINDS; kind++)
        if (analysis->balances[kind].lanes)
            balance_clear(&analysis->balances[kind]);
    g_clear_pointer(&analysis->annotation, annotation_free);
    work_free(analysis->work);
    profile_free(analysis->profile);
    g_free(analysis);
}

const Balance *analysis_balance(Analysis *analysis, LaneKind kind)
{
    if (!analysis->balances[kind].lanes)
        balances_find(analysis->work, analysis->balances);
    return &analysis->balances[kind];
}

Annotation *analysis_annotation(Analysis *analysis)
{
    return analysis->annotation = analysis->annotation ?: annotate(analysis->profile);
}
