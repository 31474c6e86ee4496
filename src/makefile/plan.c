#include "makefile/plan.h"

#include <string.h>

#include "common/error.h"
#include "makefile/block.h"
#include "makefile/lines.h"
#include "makefile/survey.h"

const SlotInfo slot_info[SLOT_COUNT] = {
    [SLOT_C] = {"c", "CFLAGS", "C compile", FACT_C, "sample.c"},
    [SLOT_CXX] = {"c++", "CXXFLAGS", "C++ compile", FACT_CXX, "sample.cc"},
    [SLOT_FORTRAN] = {"fortran", "FFLAGS", "Fortran compile", FACT_FORTRAN, "sample.f90"},
    [SLOT_LINK] = {"link", "LDFLAGS", "link", 0, "sample.o"},
};

// One slot of one Makefile.
typedef struct {
    const Steps *steps;
    const Survey *survey;
    const FilePlan *plan; // as far as it is made
    Slot slot;
    GPtrArray *served; // of Step
    bool may_stray;    // link flags may reach compiles
} Choice;

static bool slot_serves(Slot slot, const Command *command)
{
    if (slot == SLOT_LINK)
        return command_links(command);
    for (guint i = 0; command_compiles(command) && i < command->inputs->len; i++) {
        const Input *input = command_input(command, i);
        if (input_is_code(input) && input->language == slot_info[slot].language)
            return true;
    }
    return false;
}

static const Via *via_at(const Step *step, guint index)
{
    return &g_array_index(step->seen->via, Via, index);
}

static unsigned times_reached(const Step *step, const char *makefile, const char *name)
{
    unsigned times = 0;
    for (guint i = 0; i < step->seen->via->len; i++)
        times += via_at(step, i)->name == name && via_at(step, i)->makefile == makefile;
    return times;
}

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
    if (step->seen->computed)
        return step_obstructs(step, "is partly computed by the shell", obstacle);
    for (char **word = step->seen->words; *word; word++) {
        if (**word == '@')
            return step_obstructs(step, "takes its arguments from a file", obstacle);
    }
    if (!step->seen->via->len)
        return step_obstructs(step, "takes no variable that can be appended to", obstacle);
    for (guint i = 1; i < step->seen->via->len; i++) {
        if (via_at(step, i)->makefile != via_at(step, 0)->makefile)
            return step_obstructs(step, "takes variables from more than one Makefile", obstacle);
    }
    return true;
}

// Compile flags do no harm to a link or a dependency scan, unless it has another language's too.
static bool may_stray_to(const Choice *choice, const Step *step)
{
    if (!step->command)
        return false;
    if (choice->slot == SLOT_LINK)
        return choice->may_stray && !command_links(step->command);
    for (guint i = 0; i < choice->plan->appends->len; i++) {
        if (times_reached(step, choice->plan->makefile, plan_append(choice->plan, i)->variable))
            return false;
    }
    return !command_compiles(step->command);
}

// The commands that a variable reaches, or NULL if it misses one or strays where it must not.
static GPtrArray *reached_by(const Choice *choice, const char *name)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    guint served = 0;
    for (guint i = 0; i < choice->steps->all->len; i++) {
        Step *step = &g_array_index(choice->steps->all, Step, i);
        unsigned times = times_reached(step, choice->plan->makefile, name);
        bool needs_it = served < choice->served->len && choice->served->pdata[served] == step;
        served += needs_it;
        if (times > 1 || (times ? !needs_it && !may_stray_to(choice, step) : needs_it))
            return NULL;
        if (times)
            g_ptr_array_add(reached, step);
    }
    return g_steal_pointer(&reached);
}

static bool reaches_all(const GPtrArray *steps, const Via *via)
{
    for (guint i = 0; i < steps->len; i++) {
        if (!times_reached(steps->pdata[i], via->makefile, via->name))
            return false;
    }
    return true;
}

// The one compiler that gets these flags, whatever CC is set to later; or NULL.
static char *common_compiler(const Choice *choice, const GPtrArray *reached)
{
    const Step *first = choice->served->pdata[0];
    for (guint i = first->seen->via->len; i-- > 0;) {
        const Via *via = via_at(first, i);
        if (!via->is_compiler || !reaches_all(reached, via))
            continue;
        return survey_sets_per_target(choice->survey, via->name)
                   ? NULL
                   : g_strdup_printf("$(%s)", via->name);
    }
    const char *literal = first->seen->words[0];
    for (guint i = 0; i < reached->len; i++) {
        const Step *step = reached->pdata[i];
        if (via_at(step, 0)->is_compiler || !g_str_equal(step->seen->words[0], literal))
            return NULL;
    }
    return survey_recipes_have(choice->survey, literal) ? block_quote(literal, NULL) : NULL;
}

// A value ends before that of a variable which holds it.
static bool is_nested(const Choice *choice, guint index)
{
    const Step *first = choice->served->pdata[0];
    for (guint i = index + 1; i < first->seen->via->len; i++) {
        if (!via_at(first, i)->is_compiler &&
            survey_nests(choice->survey, via_at(first, i)->name, via_at(first, index)->name))
            return true;
    }
    return false;
}

static char *make_query(const Choice *choice, const char *compiler)
{
    const Step *first = choice->served->pdata[0];
    GString *query = g_string_new(compiler);
    for (guint i = 0; i < first->seen->via->len; i++) {
        const Via *via = via_at(first, i);
        if (!via->is_compiler && !is_nested(choice, i) && reaches_all(choice->served, via))
            g_string_append_printf(query, " $(%s)", via->name);
    }
    return g_string_free(query, false);
}

// Lower is better: the variable that a reader would expect.
static int rank(const Choice *choice, guint index)
{
    const char *name = via_at(choice->served->pdata[0], index)->name;
    if (g_str_equal(name, slot_info[choice->slot].variable))
        return 0;
    bool for_link = strstr(name, "LIB") || strstr(name, "LD") || name[0] == 'L';
    return 1 + 4 * (for_link != (choice->slot == SLOT_LINK)) + 2 * is_nested(choice, index) +
           !strstr(name, "FLAG");
}

// `make CFLAGS=-O3` would drop flags that came into CFLAGS through another variable.
static bool is_inside_usual(const Choice *choice, const char *name)
{
    const char *usual = g_intern_string(slot_info[choice->slot].variable);
    return times_reached(choice->served->pdata[0], choice->plan->makefile, usual) &&
           name != usual && survey_nests(choice->survey, usual, name);
}

static bool choose(const Choice *choice)
{
    const Step *first = choice->served->pdata[0];
    Append append = {choice->slot, .count = choice->served->len, .strays = choice->may_stray};
    int best = G_MAXINT;
    for (guint i = 0; i < first->seen->via->len && best > 0; i++) {
        const Via *via = via_at(first, i);
        if (via->is_compiler || rank(choice, i) >= best || is_inside_usual(choice, via->name) ||
            survey_sets_per_target(choice->survey, via->name))
            continue;
        g_autoptr(GPtrArray) reached = reached_by(choice, via->name);
        g_autofree char *compiler = reached ? common_compiler(choice, reached) : NULL;
        if (!compiler)
            continue;
        best = rank(choice, i);
        g_free(append.query);
        append.variable = via->name;
        append.query = make_query(choice, compiler);
    }
    if (append.variable)
        g_array_append_val(choice->plan->appends, append);
    return append.variable;
}

// Links that share no variable of their own are taken by the compile flags that they have.
static bool choose_by_language(const Choice *links)
{
    guint languages = links->plan->appends->len, covered = 0;
    for (guint i = 0; i < languages; i++) {
        g_autoptr(GPtrArray) served = g_ptr_array_new();
        for (guint j = 0; j < links->served->len; j++) {
            Step *step = links->served->pdata[j];
            if (times_reached(step, links->plan->makefile, plan_append(links->plan, i)->variable))
                g_ptr_array_add(served, step);
        }
        Choice strict = {links->steps, links->survey, links->plan, SLOT_LINK, served, false};
        Choice lax = {links->steps, links->survey, links->plan, SLOT_LINK, served, true};
        if (served->len && !choose(&strict) && !choose(&lax))
            return false;
        covered += served->len;
    }
    return covered == links->served->len;
}

static bool plan_file(FilePlan *plan, const Steps *steps, const Survey *survey, GError **obstacle)
{
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        g_autoptr(GPtrArray) served = g_ptr_array_new();
        for (guint i = 0; i < steps->builds->len; i++) {
            Step *step = steps->builds->pdata[i];
            if (via_at(step, 0)->makefile == plan->makefile && slot_serves(slot, step->command))
                g_ptr_array_add(served, step);
        }
        Choice choice = {steps, survey, plan, slot, served, false};
        if (served->len && !choose(&choice) && !(slot == SLOT_LINK && choose_by_language(&choice)))
            return error_set(obstacle,
                             "in %s, no one variable reaches every %s, with one compiler and one "
                             "value for all targets",
                             plan->makefile, slot_info[slot].noun);
    }
    return true;
}

// The flags are one compiler's, so they would break a goal that gives them to another.
static bool check_other_goals(const FilePlan *plan, const Steps *steps, const Survey *survey,
                              GError **obstacle)
{
    for (guint i = 0; i < plan->appends->len; i++) {
        const Append *append = plan_append(plan, i);
        g_autofree char *compiler = g_strndup(append->query, strcspn(append->query, " "));
        if (survey_gives_to_other(survey, steps->compilers, append->variable, compiler))
            return error_set(obstacle, "a recipe gives %s to another compiler than %s",
                             append->variable, compiler);
    }
    return true;
}

bool plan_may_edit(const char *makefile, OriginKind kind, GError **obstacle)
{
    if (makefile[0] == '/' || strstr(makefile, ".."))
        return error_set(obstacle, "%s is outside this folder", makefile);
    g_autoptr(Origin) origin = origin_find(makefile, obstacle);
    g_autofree char *text = origin ? makefile_load(makefile, obstacle) : NULL;
    g_auto(Unblocked) parts = {0};
    if (!text || !block_remove(text, makefile, &parts, obstacle))
        return false;
    if (origin->kind != kind)
        return error_set(obstacle, "%s is generated", makefile);
    if (kind == ORIGIN_HAND && block_would_precede_settings(parts.own))
        return error_set(obstacle, "%s goes on below the line that `make depend` keeps", makefile);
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
static bool list_files(GArray *plans, const Steps *steps, GError **obstacle)
{
    list_file(plans, g_array_index(steps->probe->makes, ProbeMake, 0).makefile);
    for (guint i = 0; i < steps->builds->len; i++) {
        const Step *step = steps->builds->pdata[i];
        if (!check_step(step, obstacle))
            return false;
        list_file(plans, via_at(step, 0)->makefile);
        if (plans->len > MAX_FILES)
            return error_set(obstacle, "that would take an edit of more than %d Makefiles",
                             MAX_FILES);
    }
    return true;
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

GArray *plan_appends(const Steps *steps, GError **obstacle)
{
    g_autoptr(GArray) plans = g_array_new(false, false, sizeof(FilePlan));
    g_array_set_clear_func(plans, clear_plan);
    if (!list_files(plans, steps, obstacle))
        return NULL;
    g_autoptr(Survey) survey = survey_new(steps->probe);
    const char *special = survey_special_link(survey);
    if (special) {
        error_set(obstacle, "some targets are built with %s", special);
        return NULL;
    }
    for (guint i = 0; i < plans->len; i++) {
        FilePlan *plan = &g_array_index(plans, FilePlan, i);
        if (!plan_may_edit(plan->makefile, ORIGIN_HAND, obstacle) || has_twin(plans, i, obstacle) ||
            !plan_file(plan, steps, survey, obstacle) ||
            !check_other_goals(plan, steps, survey, obstacle))
            return NULL;
    }
    return g_steal_pointer(&plans);
}
