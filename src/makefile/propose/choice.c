#include "makefile/propose/choice.h"

#include <string.h>

#include "common/error.h"

enum { MAX_VARIABLES = 3 }; // for one kind

// One kind of one file.
typedef struct {
    const ProbedBuild *build;
    const Scan *scan, *included;
    GHashTable *refused;
    FilePlan *plan; // as far as it is made
    FlagKind kind;
    GPtrArray *unserved; // of ProbedCall, in order
} Choice;

// A variable, and what appending to it would do.
typedef struct {
    const VariableUse *via;
    GPtrArray *reached; // of ProbedCall
    GPtrArray *served;  // those of them that need this kind's flags
    char *compiler;     // that runs them all: a variable's name, or a word
} VariableCandidate;

static void candidate_free(VariableCandidate *candidate)
{
    g_ptr_array_unref(candidate->reached);
    g_ptr_array_unref(candidate->served);
    g_free(candidate->compiler);
    g_free(candidate);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VariableCandidate, candidate_free)

static bool is_of_file(const Choice *choice, const VariableUse *via)
{
    return choice->included || via->makefile == choice->plan->makefile;
}

static bool is_set_in_file(const Choice *choice, const VariableUse *via)
{
    return !choice->included || scan_assigns(choice->included, via->name);
}

static unsigned times_reached(const Choice *choice, const ProbedCall *call, const char *name)
{
    unsigned times = 0;
    for (guint i = 0; i < call->seen->via->len; i++)
        times +=
            probed_call_via(call, i)->name == name && is_of_file(choice, probed_call_via(call, i));
    return times;
}

static bool reaches_all(const Choice *choice, const GPtrArray *build, const char *name)
{
    for (guint i = 0; i < build->len; i++) {
        if (!times_reached(choice, build->pdata[i], name))
            return false;
    }
    return true;
}

// Link flags do no harm to a compile. Nor do compile flags to a link or a dependency scan, unless
// it gets another set too.
static bool may_stray_to(const Choice *choice, const ProbedCall *call)
{
    if (!call->command)
        return false;
    if (choice->kind == FLAGS_LINK)
        return !command_links(call->command);
    for (guint i = 0; i < choice->plan->appends->len; i++) {
        if (times_reached(choice, call, plan_append(choice->plan, i)->variable))
            return false;
    }
    return !command_compiles(call->command);
}

static bool find_reached(const Choice *choice, VariableCandidate *candidate)
{
    for (guint i = 0, next = 0; i < choice->build->all->len; i++) {
        ProbedCall *call = &g_array_index(choice->build->all, ProbedCall, i);
        bool needs_it = next < choice->unserved->len && choice->unserved->pdata[next] == call;
        next += needs_it;
        unsigned times = times_reached(choice, call, candidate->via->name);
        if (!times)
            continue;
        if (times > 1 || (!needs_it && !may_stray_to(choice, call)))
            return false;
        g_ptr_array_add(candidate->reached, call);
        if (needs_it)
            g_ptr_array_add(candidate->served, call);
    }
    return true;
}

// The one compiler that runs these calls, whatever CC is set to later; or NULL.
static char *common_compiler(const Choice *choice, const GPtrArray *reached)
{
    const ProbedCall *first = choice->unserved->pdata[0];
    for (guint i = first->seen->via->len; i-- > 0;) {
        const VariableUse *via = probed_call_via(first, i);
        if (!via->is_compiler || !reaches_all(choice, reached, via->name))
            continue;
        return scan_sets_per_target(choice->scan, via->name) ? NULL : g_strdup(via->name);
    }
    const char *literal = first->seen->words[0];
    for (guint i = 0; i < reached->len; i++) {
        const ProbedCall *call = reached->pdata[i];
        if (probed_call_via(call, 0)->is_compiler || !g_str_equal(call->seen->words[0], literal))
            return NULL;
    }
    return scan_recipes_have(choice->scan, literal) &&
                   g_regex_match_simple("^[\\w.+/-]+$", literal, G_REGEX_RAW, 0)
               ? g_strdup(literal)
               : NULL;
}

// `make CFLAGS=-O3` would drop flags that came into CFLAGS through another variable.
static bool is_inside_usual(const Choice *choice, const char *name)
{
    const char *usual = g_intern_string(flag_kinds[choice->kind].variable);
    return name != usual && times_reached(choice, choice->unserved->pdata[0], usual) &&
           scan_nests(choice->scan, usual, name);
}

// NULL if appending to the variable would be wrong.
static VariableCandidate *consider(const Choice *choice, const VariableUse *via)
{
    if (!is_set_in_file(choice, via) || scan_sets_per_target(choice->scan, via->name) ||
        is_inside_usual(choice, via->name) || via->is_compiler)
        return NULL;
    if (choice->kind == FLAGS_LINK && g_hash_table_contains(choice->refused, via->name))
        return NULL;
    g_autoptr(VariableCandidate) candidate = g_new(VariableCandidate, 1);
    *candidate = (VariableCandidate){via, g_ptr_array_new(), g_ptr_array_new(), NULL};
    if (!find_reached(choice, candidate))
        return NULL;
    candidate->compiler = common_compiler(choice, candidate->reached);
    return candidate->compiler ? g_steal_pointer(&candidate) : NULL;
}

// A value ends before that of a variable which holds it.
static bool is_nested(const Choice *choice, const VariableUse *inner)
{
    const ProbedCall *first = choice->unserved->pdata[0];
    for (guint i = first->seen->via->len - 1; probed_call_via(first, i) != inner; i--) {
        const VariableUse *outer = probed_call_via(first, i);
        if (!outer->is_compiler && is_set_in_file(choice, outer) &&
            scan_nests(choice->scan, outer->name, inner->name))
            return true;
    }
    return false;
}

static bool strays(const Choice *choice, const VariableCandidate *candidate)
{
    return choice->kind == FLAGS_LINK && candidate->reached->len > candidate->served->len;
}

// Lower is better: the variable that a reader would expect.
static int rank(const Choice *choice, const VariableCandidate *candidate)
{
    const char *name = candidate->via->name;
    bool is_usual = g_str_equal(name, flag_kinds[choice->kind].variable);
    bool for_link = strstr(name, "LIB") || strstr(name, "LD") || name[0] == 'L';
    return 16 * strays(choice, candidate) + 8 * !is_usual +
           4 * (for_link != (choice->kind == FLAGS_LINK)) + 2 * is_nested(choice, candidate->via) +
           !strstr(name, "FLAG");
}

static bool is_better(const Choice *choice, const VariableCandidate *one,
                      const VariableCandidate *other)
{
    return one->served->len != other->served->len ? one->served->len > other->served->len
                                                  : rank(choice, one) < rank(choice, other);
}

// Among the variables of the first unserved call; or NULL.
static VariableCandidate *best_candidate(const Choice *choice)
{
    const ProbedCall *first = choice->unserved->pdata[0];
    VariableCandidate *best = NULL;
    for (guint i = 0; i < first->seen->via->len; i++) {
        g_autoptr(VariableCandidate) next = consider(choice, probed_call_via(first, i));
        if (next && (!best || is_better(choice, next, best))) {
            g_clear_pointer(&best, candidate_free);
            best = g_steal_pointer(&next);
        }
    }
    return best;
}

static void take(const Choice *choice, const VariableCandidate *candidate)
{
    const ProbedCall *first = choice->unserved->pdata[0];
    GString *query = g_string_new(candidate->compiler);
    for (guint i = 0; i < first->seen->via->len; i++) {
        const VariableUse *via = probed_call_via(first, i);
        // The variables so far were part of the compiler's.
        if (via->is_compiler)
            g_string_assign(query, candidate->compiler);
        else if (is_set_in_file(choice, via) && !is_nested(choice, via))
            g_string_append_printf(query, ",%s", via->name);
    }
    Append append = {choice->kind, candidate->via->name, g_string_free(query, false),
                     candidate->served->len, strays(choice, candidate)};
    g_array_append_val(choice->plan->appends, append);
}

static GPtrArray *find_unserved(const Choice *choice)
{
    GPtrArray *unserved = g_ptr_array_new();
    for (guint i = 0; i < choice->build->calls->len; i++) {
        ProbedCall *call = choice->build->calls->pdata[i];
        bool needs_it = is_of_file(choice, probed_call_via(call, 0)) &&
                        flag_kind_serves(choice->kind, call->command);
        for (guint j = 0; needs_it && j < choice->plan->appends->len; j++) {
            const Append *append = plan_append(choice->plan, j);
            needs_it =
                append->kind != choice->kind || !times_reached(choice, call, append->variable);
        }
        if (needs_it)
            g_ptr_array_add(unserved, call);
    }
    return unserved;
}

// Takes variables until each call of the kind is reached by one.
static bool cover(Choice choice)
{
    for (int taken = 0;; taken++) {
        g_autoptr(GPtrArray) unserved = choice.unserved = find_unserved(&choice);
        if (!unserved->len)
            return true;
        g_autoptr(VariableCandidate) best = taken < MAX_VARIABLES ? best_candidate(&choice) : NULL;
        // The flags are one compiler's, so they would break a goal that gives them to another.
        if (!best || scan_gives_to_other(choice.scan, choice.build->compilers, best->via->name,
                                         best->compiler))
            return false;
        take(&choice, best);
    }
}

bool choose_variables(FilePlan *plan, const Planner *planner, const Scan *included,
                      GError **obstacle)
{
    for (FlagKind kind = 0; kind < FLAGS_COUNT; kind++) {
        Choice choice = {planner->build, planner->scan, included, planner->refused,
                         plan,           kind,          NULL};
        if (!cover(choice))
            return error_set(
                obstacle,
                "in %s, some %s has no flag variable that goes to one compiler only, with "
                "one value for all targets",
                plan->makefile, flag_kinds[kind].noun);
    }
    return true;
}
