#include "makefile/propose/plan.h"

#include <string.h>

#include "common/error.h"
#include "common/files.h"
#include "makefile/find/project.h"
#include "makefile/propose/prefix.h"
#include "makefile/read/lines.h"

static bool may_get_prefix(const ProbedCall *call, GError **obstacle)
{
    return (call->seen->via->len && probed_call_via(call, 0)->is_compiler) ||
           probed_call_obstructs(call, "names its program with no variable", obstacle);
}

static bool may_get_flags(const ProbedCall *call, GError **obstacle)
{
    if (!call->command)
        return probed_call_obstructs(call, "is not a call of a compiler that profwrap knows",
                                     obstacle);
    unsigned languages = 0;
    for (FlagKind kind = 0; kind < FLAGS_LINK; kind++)
        languages += flag_kind_serves(kind, call->command);
    if (call->command->partial)
        return probed_call_obstructs(call, "is a partial link", obstacle);
    if (languages > 1 || command_has_input(call->command, INPUT_ASSEMBLER) ||
        (!languages && !command_links(call->command)))
        return probed_call_obstructs(call, "needs flags of its own", obstacle);
    for (char **word = call->seen->words; *word; word++) {
        if (**word == '@')
            return probed_call_obstructs(call, "takes its arguments from a file", obstacle);
    }
    if (!call->seen->via->len)
        return probed_call_obstructs(call, "takes no variable that can be appended to", obstacle);
    for (guint i = 1; i < call->seen->via->len; i++) {
        if (probed_call_via(call, i)->makefile != probed_call_via(call, 0)->makefile)
            return probed_call_obstructs(call, "takes variables from more than one Makefile",
                                         obstacle);
    }
    return true;
}

// A file near `makefile` that includes it, or NULL.
static char *find_includer(const char *makefile)
{
    g_autofree char *folder = g_path_get_dirname(makefile);
    g_autofree char *name = g_path_get_basename(makefile);
    g_autoptr(GPtrArray) nearby = project_likely_files(folder);
    for (guint i = 0; i < nearby->len; i++) {
        if (!makefile_is_same(nearby->pdata[i], makefile) &&
            scan_file_includes(nearby->pdata[i], name))
            return g_strdup(nearby->pdata[i]);
    }
    return NULL;
}

static bool may_take_block(const char *path, OriginKind origin_kind, GError **obstacle)
{
    if (path[0] == '/' || strstr(path, ".."))
        return error_set(obstacle, "%s is outside this folder", path);
    // Make's list of the files that it has read is cut at blanks.
    if (strchr(path, ' '))
        return error_set(obstacle, "%s has a space in its path", path);
    g_autoptr(Origin) origin = origin_find(path, obstacle);
    return origin &&
           (origin->kind == origin_kind || error_set(obstacle, "%s is made in another way", path));
}

// The flags of one compiler must not reach a Makefile that may give them to another.
static bool may_edit(const char *makefile, const Planner *planner, GError **obstacle)
{
    if (!may_take_block(makefile, planner->origin_kind, obstacle))
        return false;
    g_autofree char *includer = planner->uses_prefix ? NULL : find_includer(makefile);
    return !includer || error_set(obstacle, "%s is included by %s", makefile, includer);
}

static void clear_append(void *append)
{
    g_free(((Append *)append)->query);
}

static void clear_plan(void *plan)
{
    g_array_unref(((FilePlan *)plan)->appends);
    g_ptr_array_unref(((FilePlan *)plan)->prefixed);
}

static void list_file(GArray *plans, const char *makefile)
{
    for (guint i = 0; i < plans->len; i++) {
        if (g_array_index(plans, FilePlan, i).makefile == makefile)
            return;
    }
    FilePlan plan = {makefile, g_array_new(false, false, sizeof(Append)), g_ptr_array_new()};
    g_array_set_clear_func(plan.appends, clear_append);
    g_array_append_val(plans, plan);
}

// The top Makefile is listed even if it builds nothing, since its block names the others.
static GArray *plans_new(const ProbedBuild *build)
{
    GArray *plans = g_array_new(false, false, sizeof(FilePlan));
    g_array_set_clear_func(plans, clear_plan);
    list_file(plans, g_array_index(build->probe->makes, MakeProcess, 0).makefile);
    return plans;
}

// A file has one block, which cannot hold the plans for two of its names.
static bool has_twin(const GArray *plans, guint index, GError **obstacle)
{
    const char *makefile = g_array_index(plans, FilePlan, index).makefile;
    for (guint i = 0; i < index; i++) {
        const char *other = g_array_index(plans, FilePlan, i).makefile;
        if (makefile_is_same(makefile, other))
            return !error_set(obstacle, "%s and %s are one file", other, makefile);
    }
    return false;
}

static bool choose(FilePlan *plan, const Planner *planner, const Scan *included, GError **obstacle)
{
    return planner->uses_prefix ? choose_prefixed(plan, planner, included, obstacle)
                                : choose_variables(plan, planner, included, obstacle);
}

static GArray *plan_each_makefile(const Planner *planner, GError **obstacle)
{
    const ProbedBuild *build = planner->build;
    g_autoptr(GArray) plans = plans_new(build);
    for (guint i = 0; i < build->calls_and_tools->len && plans->len <= MAX_FILES; i++)
        list_file(plans, probed_call_via(build->calls_and_tools->pdata[i], 0)->makefile);
    if (plans->len > MAX_FILES) {
        error_set(obstacle, "that would take an edit of more than %d Makefiles", MAX_FILES);
        return NULL;
    }
    for (guint i = 0; i < plans->len; i++) {
        FilePlan *plan = &g_array_index(plans, FilePlan, i);
        if (!may_edit(plan->makefile, planner, obstacle) || has_twin(plans, i, obstacle) ||
            !choose(plan, planner, NULL, obstacle))
            return NULL;
    }
    return g_steal_pointer(&plans);
}

static bool is_included_by_all(const ProbedBuild *build, const char *path)
{
    for (guint i = 0; i < build->calls_and_tools->len; i++) {
        const MakeProcess *make = probed_call_make(build, build->calls_and_tools->pdata[i]);
        guint place = 0;
        if (!make || !g_ptr_array_find(make->files, path, &place) || place == 0)
            return false;
    }
    return true;
}

// One block in a file of settings, such as make.inc, that every Makefile includes.
static GArray *plan_included_file(const Planner *planner)
{
    const ProbedBuild *build = planner->build;
    const char *top = g_array_index(build->probe->makes, MakeProcess, 0).folder;
    for (guint i = 1; i < build->probe->files->len; i++) {
        char *path = build->probe->files->pdata[i];
        const char *name = files_below(path, top);
        if (!name || !is_included_by_all(build, path) ||
            !may_take_block(name, planner->origin_kind, NULL))
            continue;
        g_autoptr(GArray) plans = plans_new(build);
        list_file(plans, g_intern_string(name));
        g_autoptr(Scan) included = scan_new(&path, 1);
        FilePlan *plan = &g_array_index(plans, FilePlan, plans->len - 1);
        if (choose(plan, planner, included, NULL))
            return g_steal_pointer(&plans);
    }
    return NULL;
}

Planner *planner_new(const ProbedBuild *build, const Scan *scan, bool uses_prefix,
                     OriginKind origin_kind, GError **obstacle)
{
    for (guint i = 0; i < build->calls_and_tools->len; i++) {
        const ProbedCall *call = build->calls_and_tools->pdata[i];
        if (!(uses_prefix ? may_get_prefix(call, obstacle) : may_get_flags(call, obstacle)))
            return NULL;
    }
    const char *special = uses_prefix ? NULL : scan_special_link(scan);
    if (special) {
        error_set(obstacle, "some targets are built with %s", special);
        return NULL;
    }
    Planner planner = {build, scan, uses_prefix, origin_kind, g_hash_table_new(NULL, NULL), true};
    return g_memdup2(&planner, sizeof planner);
}

void planner_free(Planner *planner)
{
    g_hash_table_unref(planner->refused);
    g_free(planner);
}

static bool is_read_early(const Scan *scan, const FilePlan *plan)
{
    bool is_read = false;
    for (guint i = 0; i < plan->appends->len; i++)
        is_read |= scan_reads_early(scan, plan_append(plan, i)->variable);
    for (guint i = 0; i < plan->prefixed->len; i++)
        is_read |= scan_reads_early(scan, plan->prefixed->pdata[i]);
    return is_read;
}

// NULL unless one block in an included file can stand for several of `each`.
static GArray *plan_shared(const Planner *planner, const GArray *each)
{
    guint blocks = 0;
    for (guint i = 0; i < each->len; i++) {
        const FilePlan *plan = &g_array_index(each, FilePlan, i);
        blocks += plan->appends->len || plan->prefixed->len;
    }
    g_autoptr(GArray) plans = blocks > 1 ? plan_included_file(planner) : NULL;
    return plans && !is_read_early(planner->scan, &g_array_index(plans, FilePlan, plans->len - 1))
               ? g_steal_pointer(&plans)
               : NULL;
}

GArray *plan_files(Planner *planner, GError **obstacle)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GArray) each = plan_each_makefile(planner, &cause);
    GArray *plans = each && planner->shares ? plan_shared(planner, each) : NULL;
    planner->shares = plans;
    plans = plans ?: g_steal_pointer(&each) ?: plan_included_file(planner);
    if (!plans)
        g_propagate_error(obstacle, g_steal_pointer(&cause));
    return plans;
}

static bool gives_link_flags(const FilePlan *plan, const char *name)
{
    for (guint i = 0; i < plan->appends->len; i++) {
        if (plan_append(plan, i)->kind == FLAGS_LINK && plan_append(plan, i)->variable == name)
            return true;
    }
    return false;
}

bool plan_refuse_sharing(Planner *planner)
{
    bool shared = planner->shares;
    planner->shares = false;
    return shared;
}

bool plan_refuse_link(Planner *planner, const GArray *plans, const ProbedCall *call)
{
    bool refused = false;
    for (guint i = 0; command_links(call->command) && i < call->seen->via->len; i++) {
        const char *name = probed_call_via(call, i)->name;
        for (guint j = 0; j < plans->len; j++) {
            if (gives_link_flags(&g_array_index(plans, FilePlan, j), name))
                refused |= g_hash_table_add(planner->refused, (char *)name);
        }
    }
    return refused;
}
