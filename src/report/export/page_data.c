#include "report/export/page_data.h"

#include "profile/names.h"
#include "report/text.h"

json_t *page_text(const char *bytes)
{
    g_autofree char *printable = text_printable(bytes ?: "");
    return json_string(printable);
}

json_t *page_short_name(const char *name)
{
    g_autofree char *bare = function_name_bare(name);
    return page_text(strcmp(bare, name) == 0 ? NULL : bare);
}

static json_t *run_data(const Profile *profile)
{
    const Process *first = profile->processes->pdata[0];
    g_autofree char *program = g_path_get_basename(profile->program);
    g_autofree char *name = g_path_get_basename(profile->run_dir);
    g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < profile->processes->len; i++)
        g_hash_table_add(hosts, (void *)((Process *)profile->processes->pdata[i])->host);

    return json_pack(
        "{so so so si so so si si so sb sf}", "program", page_text(program), "name",
        page_text(name), "host", page_text(first->host), "hosts", g_hash_table_size(hosts),
        "started", page_number(profile->start_unix_ns / 1000000), "wall",
        page_number(profile->wall_ns), "ranks", profile->ranks, "processes",
        profile->processes->len, "threads", page_number(profile_thread_count(profile)), "light",
        profile->flags & PROCESS_LIGHT, "overheadPercent", profile_overhead_percent(profile));
}

static json_t *split_data(const TimeSplit *time)
{
    return json_pack("{so so so so so}", "compute", page_number(time->program_ns), "mpi",
                     page_number(time->mpi_ns), "io", page_number(time->io_ns), "wait",
                     page_number(time->wait_ns), "outside", page_number(time->idle_ns));
}

// Functions and paths are arrays, not objects: with 100,000 of them, keys would triple the file.
static json_t *function_data(const Function *function)
{
    FunctionSource source = function_source(function);
    return json_pack("[o o s o i b b]", page_text(function->name), page_short_name(function->name),
                     function->kind_name, page_text(source.file), source.line,
                     function_also_inlined(function), cell_self_of(&function->cost).approximate);
}

static json_t *paths_data(const Profile *profile)
{
    json_t *paths = json_array();
    for (const CallPath *path = profile->root; path; path = call_path_next(path, true))
        json_array_append_new(paths, json_pack("[i i o o o i]", path->depth, path->function->index,
                                               page_number(path->cost.calls),
                                               page_number(path->cost.self_ns),
                                               page_number(path->cost.total_ns),
                                               !!(path->cost.flags & COST_CALLS_AT_LEAST)));
    return paths;
}

json_t *page_data(Report *report)
{
    Profile *profile = report->profile;
    json_t *functions = json_array();
    for (unsigned i = 0; i < profile->functions->len; i++)
        json_array_append_new(functions, function_data(profile->functions->pdata[i]));
    json_t *data = json_pack("{so so so so so so so}", "run", run_data(profile), "split",
                             split_data(&profile->time), "functions", functions, "paths",
                             paths_data(profile), "heatMaps", page_heat_maps(profile), "matrix",
                             page_matrix(profile), "views", page_views(report));

    // Last, since the views may add to them.
    json_t *notices = json_array();
    for (unsigned i = 0; i < profile->notices->len; i++)
        json_array_append_new(notices,
                              page_text(((const Notice *)profile->notices->pdata[i])->text));
    json_object_set_new(data, "notices", notices);
    return data;
}
