#include "report/annotated.h"

#include "profile/names.h"
#include "report/pick.h"

char *name_without_construct(const char *name)
{
    const char *tag = strstr(name, " [OpenMP");
    return tag ? g_strndup(name, tag - name) : g_strdup(name);
}

static char *plain_name(const char *name)
{
    g_autofree char *function = name_without_construct(name);
    return function_name_bare(function);
}

RoutineFilter routine_filter(const Report *report)
{
    const char *wanted = report->options->function;
    const Function *picked = wanted ? report_pick_function(report, NULL) : NULL;
    g_autofree char *bare = picked ? plain_name(picked->name) : NULL;
    // A name that is only part of a called function's may be the whole of an inlined one's.
    bool exact = bare && (strcmp(picked->name, wanted) == 0 || strpbrk(wanted, ":#") ||
                          g_ascii_strcasecmp(bare, wanted) == 0);
    return (RoutineFilter){wanted, exact ? g_steal_pointer(&bare) : NULL};
}

bool routine_filter_passes(const RoutineFilter *filter, const char *name)
{
    if (!filter->bare_name)
        return !filter->wanted || strcasestr(name, filter->wanted);
    g_autofree char *bare = plain_name(name);
    return strcmp(bare, filter->bare_name) == 0;
}

void routine_filter_clear(RoutineFilter *filter)
{
    g_free(filter->bare_name);
}

Cell cell_remark(Table *table, const SourceLoop *loop)
{
    const Remark *remark = loop_remark(loop);
    g_autofree char *text = remark ? remark_text(remark) : NULL;
    return cell_text(text ? table_keep(table, "%s", text) : NULL);
}

void table_note_counts(Table *table, const Annotation *annotation)
{
    if (!annotation->has_counts)
        return;
    table_note(table, "Counting slows short loops most; for times, build with --loops instead.");
    const GPtrArray *processes = annotation->profile->processes;
    for (guint i = 0; i < processes->len; i++) {
        uint32_t ending = ((const Process *)processes->pdata[i])->header.ending;
        if (ending == ENDING_SIGNAL || ending == ENDING_PARTIAL) {
            profile_notice(
                annotation->profile,
                "A process was stopped in mid-flight, so the counts of the functions that "
                "were running may be off by one for each thread.");
            return;
        }
    }
}
