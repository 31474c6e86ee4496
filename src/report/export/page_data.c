#include "report/export/page_data.h"

#include "analysis/call_graph.h"
#include "report/columns.h"
#include "report/export/page_parts.h"
#include "report/summary.h"

static json_t *run_data(const Work *work)
{
    const Profile *profile = work->profile;
    const Process *first = profile->processes->pdata[0];
    g_autofree char *program = g_path_get_basename(profile->program);
    g_autofree char *name = g_path_get_basename(profile->run_dir);
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < profile->processes->len; i++)
        g_hash_table_add(hosts, (void *)((Process *)profile->processes->pdata[i])->host);

    bool is_one_whole_run = !profile->narrowed && profile->rounds <= 1 && profile->repeats <= 1 &&
                            profile->ranks >= profile->job_ranks;
    return json_pack("{so so so si so so si si so sb sf sb}", "program", page_text(program), "name",
                     page_text(profile->label ?: name), "host", page_text(first->host), "hosts",
                     g_hash_table_size(hosts), "started",
                     page_number(profile->start_unix_ns / 1000000), "wall",
                     page_number(profile->wall_ns), "ranks", profile->ranks, "processes",
                     profile->processes->len, "threads", page_number(profile_thread_count(profile)),
                     "light", profile->flags & PROCESS_LIGHT, "overheadPercent",
                     work_overhead_percent(work), "isOneWholeRun", is_one_whole_run);
}

static json_t *summary_data(Analysis *analysis)
{
    g_autoptr(GPtrArray) lines = summary_lines(analysis);
    json_t *texts = json_array();
    for (unsigned i = 0; i < lines->len; i++)
        json_array_append_new(texts, page_text(lines->pdata[i]));
    return texts;
}

static json_t *split_data(const Work *work)
{
    json_t *split = json_object();
    for (Activity activity = 0; activity < ACTIVITIES; activity++)
        json_object_set_new(split, activity_name(activity),
                            page_number(work->ns_by_activity[activity]));
    return split;
}

// The mark that stands before a count.
static const char *mark_of(const Cost *cost)
{
    Cell calls = cell_calls_of(cost);
    return calls.at_least ? "≥" : calls.approximate ? "~" : "";
}

// Functions and paths are arrays, not objects: with 100,000 of them, keys would triple the file.
static json_t *functions_data(const Report *report)
{
    json_t *functions = json_array();
    g_autofree uint64_t *own_ns = call_graph_own_ns(report->work);
    json_auto_t *distinct = page_distinct_names(report->profile);
    for (unsigned i = 0; i < report->profile->functions->len; i++) {
        const Function *function = report->profile->functions->pdata[i];
        FunctionSource source = function_source(function);
        Cost work = work_of_function(report->work, function);
        const char *kind =
            function->kind == KIND_REGION ? "region" : activity_name(function_activity(function));
        json_t *name = json_incref(json_object_get(distinct, function->name));
        json_array_append_new(
            functions, json_pack("[o o s o i b b b o s o o o]", page_text(function->name),
                                 name ?: page_short_name(function->name), kind,
                                 page_text(source.file ?: function->library), source.line,
                                 function->kind == KIND_INLINED, function_also_inlined(function),
                                 time_cells_of_function(report, function).self.approximate,
                                 page_number(work.calls), mark_of(&work), page_number(work.self_ns),
                                 page_number(work.total_ns), page_number(own_ns[i])));
    }
    return functions;
}

static int rising(const void *a, const void *b)
{
    uint64_t one = *(const uint64_t *)a, other = *(const uint64_t *)b;
    return (one > other) - (one < other);
}

// The least total that a path needs to be among those that a browser can hold.
static uint64_t least_shown_ns(const Work *work)
{
    enum { MOST_PATHS = 120000 };
    const GPtrArray *paths = work->profile->paths;
    if (paths->len <= MOST_PATHS)
        return 0;
    g_autofree uint64_t *totals = g_new(uint64_t, paths->len);
    for (unsigned i = 0; i < paths->len; i++)
        totals[i] = work_of_path(work, paths->pdata[i]).total_ns;
    qsort(totals, paths->len, sizeof *totals, rising);
    uint64_t least_ns = totals[paths->len - MOST_PATHS] + 1;
    g_autofree char *least = text_duration((double)least_ns);
    profile_notice(work->profile,
                   "The page's tree leaves out the call paths below %s; prof-report --view tree "
                   "has them all.",
                   least);
    return least_ns;
}

// Sets `*hot` to the position of the hot path's end.
static json_t *paths_data(const Work *work, size_t *hot)
{
    json_t *paths = json_array();
    const CallPath *hot_path = work_hot_path(work);
    uint64_t least_ns = least_shown_ns(work);
    for (const CallPath *path = work->profile->root; path; path = call_path_next(path, true)) {
        Cost cost = work_of_path(work, path);
        if (path->parent && cost.total_ns < least_ns)
            continue;
        if (path == hot_path)
            *hot = json_array_size(paths);
        json_array_append_new(paths,
                              json_pack("[i i o o o s i]", path->depth, path->function->index,
                                        page_number(cost.calls), page_number(cost.self_ns),
                                        page_number(path->parent ? cost.total_ns : work->ns),
                                        mark_of(&cost), path->recurses_to != NULL));
    }
    return paths;
}

static json_t *edges_data(const Work *work)
{
    json_t *data = json_array();
    g_autoptr(GPtrArray) edges = call_graph_edges(work, NULL);
    for (unsigned i = 0; i < edges->len; i++) {
        const CallEdge *edge = edges->pdata[i];
        json_array_append_new(data,
                              json_pack("[i i o s o i]", edge->caller->index, edge->callee->index,
                                        page_number(edge->work.calls), mark_of(&edge->work),
                                        page_number(edge->work.total_ns), edge->only_recursive));
    }
    return data;
}

static json_t *ranking_data(const Work *work)
{
    g_autoptr(GPtrArray) ranking = work_ranking(work);
    json_t *order = json_array();
    for (unsigned i = 0; i < ranking->len; i++)
        json_array_append_new(order, page_number(((const Function *)ranking->pdata[i])->index));
    Concentration top = work_concentration(work, ranking);
    return json_pack("{so si so}", "order", order, "topCount", top.functions, "topTime",
                     page_number(top.ns));
}

static json_t *findings_data(const Findings *findings)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < findings->list->len; i++) {
        const Finding *finding = &g_array_index(findings->list, Finding, i);
        g_autofree char *gain = gain_text(finding->gain);
        json_array_append_new(
            list, json_pack("{so so si ss? so so so}", "name", page_text(finding->culprit.function),
                            "file", page_text(finding->culprit.file), "line", finding->culprit.line,
                            "gain", gain, "evidence", page_text(finding->evidence), "remedy",
                            page_text(finding->remedy), "command", page_text(finding->command)));
    }
    return json_pack("{so so}", "list", list, "verdict", page_text(findings->verdict));
}

json_t *page_data(Report *report)
{
    const Work *work = report->work;
    size_t hot_path = 0;
    json_t *paths = paths_data(work, &hot_path);
    json_t *data = json_pack("{so so so so so so so so so so so}", "run", run_data(work), "summary",
                             summary_data(report->analysis), "split", split_data(work), "functions",
                             functions_data(report), "paths", paths, "hotPath",
                             page_number(hot_path), "edges", edges_data(work), "ranking",
                             ranking_data(work), "heatMaps", page_heat_maps(report->analysis),
                             "matrix", page_matrix(report->profile), "views", page_views(report));

    json_object_set_new(data, "findings", findings_data(report_findings(report)));

    // Last, since the views may add to them.
    json_t *notices = json_array();
    for (unsigned i = 0; i < report->profile->notices->len; i++) {
        const Notice *notice = report->profile->notices->pdata[i];
        json_array_append_new(notices, json_pack("{so sb}", "text", page_text(notice->text),
                                                 "isAdvice", notice->kind == NOTICE_ADVICE));
    }
    json_object_set_new(data, "notices", notices);
    return data;
}
