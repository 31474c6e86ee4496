#include "makefile/plan.h"

#include <string.h>

#include "common/error.h"
#include "common/files.h"
#include "makefile/choice.h"
#include "makefile/lines.h"

const SlotInfo slot_info[SLOT_COUNT] = {
    [SLOT_C] = {"c", "CFLAGS", "C compile", FACT_C, "sample.c"},
    [SLOT_CXX] = {"c++", "CXXFLAGS", "C++ compile", FACT_CXX, "sample.cc"},
    [SLOT_FORTRAN] = {"fortran", "FFLAGS", "Fortran compile", FACT_FORTRAN, "sample.f90"},
    [SLOT_LINK] = {"link", "LDFLAGS", "link", 0, "sample.o"},
};

static bool check_step(const Step *step, GError **obstacle)
{
    unsigned languages = 0;
    for (Slot slot = 0; slot < SLOT_LINK; slot++)
        languages += slot_serves(slot, step->command);
    if (step->command->partial)
        return step_obstructs(step, "is a partial link", obstacle);
    if (languages > 1 || command_has_input(step->command, INPUT_ASSEMBLER) ||
        (!languages && !command_links(step->command)))
        return step_obstructs(step, "needs flags of its own", obstacle);
    for (char **word = step->seen->words; *word; word++) {
        if (**word == '@')
            return step_obstructs(step, "takes its arguments from a file", obstacle);
    }
    if (!step->seen->via->len)
        return step_obstructs(step, "takes no variable that can be appended to", obstacle);
    for (guint i = 1; i < step->seen->via->len; i++) {
        if (step_via(step, i)->makefile != step_via(step, 0)->makefile)
            return step_obstructs(step, "takes variables from more than one Makefile", obstacle);
    }
    return true;
}

static bool may_take_block(const char *path, OriginKind kind, GError **obstacle)
{
    if (path[0] == '/' || strstr(path, ".."))
        return error_set(obstacle, "%s is outside this folder", path);
    // Make's list of the files that it has read is cut at blanks.
    if (strchr(path, ' '))
        return error_set(obstacle, "%s has a space in its path", path);
    g_autoptr(Origin) origin = origin_find(path, obstacle);
    return origin &&
           (origin->kind == kind || error_set(obstacle, "%s is made in another way", path));
}

bool plan_may_edit(const char *makefile, OriginKind kind, GError **obstacle)
{
    if (!may_take_block(makefile, kind, obstacle))
        return false;
    g_autofree char *includer = survey_find_includer(makefile);
    return !includer || error_set(obstacle, "%s is included by %s", makefile, includer);
}

static void clear_append(void *append)
{
    g_free(((Append *)append)->query);
}

static void clear_plan(void *plan)
{
    g_array_unref(((FilePlan *)plan)->appends);
}

static void list_file(GArray *plans, const char *makefile)
{
    for (guint i = 0; i < plans->len; i++) {
        if (g_array_index(plans, FilePlan, i).makefile == makefile)
            return;
    }
    FilePlan plan = {makefile, g_array_new(false, false, sizeof(Append))};
    g_array_set_clear_func(plan.appends, clear_append);
    g_array_append_val(plans, plan);
}

// The top Makefile is listed even if it builds nothing, since its block names the others.
static GArray *plans_new(const Steps *steps)
{
    GArray *plans = g_array_new(false, false, sizeof(FilePlan));
    g_array_set_clear_func(plans, clear_plan);
    list_file(plans, g_array_index(steps->probe->makes, ProbeMake, 0).makefile);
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

static GArray *plan_each_makefile(const Planner *planner, GError **obstacle)
{
    const Steps *steps = planner->steps;
    g_autoptr(GArray) plans = plans_new(steps);
    for (guint i = 0; i < steps->builds->len && plans->len <= MAX_FILES; i++)
        list_file(plans, step_via(steps->builds->pdata[i], 0)->makefile);
    if (plans->len > MAX_FILES) {
        error_set(obstacle, "that would take an edit of more than %d Makefiles", MAX_FILES);
        return NULL;
    }
    for (guint i = 0; i < plans->len; i++) {
        FilePlan *plan = &g_array_index(plans, FilePlan, i);
        if (!plan_may_edit(plan->makefile, planner->kind, obstacle) ||
            has_twin(plans, i, obstacle) || !choose_variables(plan, planner, NULL, obstacle))
            return NULL;
    }
    return g_steal_pointer(&plans);
}

static bool is_included_by_all(const Steps *steps, const char *path)
{
    for (guint i = 0; i < steps->builds->len; i++) {
        const ProbeMake *make = step_make(steps, steps->builds->pdata[i]);
        guint place = 0;
        if (!make || !g_ptr_array_find(make->files, path, &place) || place == 0)
            return false;
    }
    return true;
}

// One block in a file of settings, such as make.inc, that every Makefile includes.
static GArray *plan_included_file(const Planner *planner)
{
    const Steps *steps = planner->steps;
    const char *top = g_array_index(steps->probe->makes, ProbeMake, 0).folder;
    for (guint i = 1; i < steps->probe->files->len; i++) {
        char *path = steps->probe->files->pdata[i];
        const char *name = files_below(path, top);
        if (!name || !is_included_by_all(steps, path) || !may_take_block(name, planner->kind, NULL))
            continue;
        g_autoptr(GArray) plans = plans_new(steps);
        list_file(plans, g_intern_string(name));
        g_autoptr(Survey) included = survey_new(&path, 1);
        FilePlan *plan = &g_array_index(plans, FilePlan, plans->len - 1);
        if (choose_variables(plan, planner, included, NULL))
            return g_steal_pointer(&plans);
    }
    return NULL;
}

Planner *planner_new(const Steps *steps, OriginKind kind, GError **obstacle)
{
    for (guint i = 0; i < steps->builds->len; i++) {
        if (!check_step(steps->builds->pdata[i], obstacle))
            return NULL;
    }
    const GPtrArray *files = steps->probe->files;
    g_autoptr(Planner) planner = g_new(Planner, 1);
    *planner = (Planner){steps, survey_new((char **)files->pdata, files->len), kind,
                         g_hash_table_new(NULL, NULL)};
    const char *special = survey_special_link(planner->survey);
    if (special)
        error_set(obstacle, "some targets are built with %s", special);
    return special ? NULL : g_steal_pointer(&planner);
}

void planner_free(Planner *planner)
{
    survey_free(planner->survey);
    g_hash_table_unref(planner->refused);
    g_free(planner);
}

GArray *plan_appends(const Planner *planner, GError **obstacle)
{
    g_autoptr(GError) cause = NULL;
    GArray *plans = plan_each_makefile(planner, &cause) ?: plan_included_file(planner);
    if (!plans)
        g_propagate_error(obstacle, g_steal_pointer(&cause));
    return plans;
}

static bool gives_link_flags(const FilePlan *plan, const char *name)
{
    for (guint i = 0; i < plan->appends->len; i++) {
        if (plan_append(plan, i)->slot == SLOT_LINK && plan_append(plan, i)->variable == name)
            return true;
    }
    return false;
}

bool plan_refuse_link(Planner *planner, const GArray *plans, const Step *step)
{
    bool refused = false;
    for (guint i = 0; command_links(step->command) && i < step->seen->via->len; i++) {
        const char *name = step_via(step, i)->name;
        for (guint j = 0; j < plans->len; j++) {
            if (gives_link_flags(&g_array_index(plans, FilePlan, j), name))
                refused |= g_hash_table_add(planner->refused, (char *)name);
        }
    }
    return refused;
}
