#include "makefile/propose/prefix.h"

#include <string.h>

#include "common/error.h"
#include "compiler/names.h"
#include "makefile/probe/submakes.h"

static bool is_reached(const FilePlan *plan, const ProbedCall *call)
{
    for (guint i = 0; i < call->seen->via->len; i++) {
        if (g_ptr_array_find(plan->prefixed, probed_call_via(call, i)->name, NULL))
            return true;
    }
    return false;
}

// The usual one, which serves the most goals; else the outermost, which keeps its prefix whatever
// make's command line sets inside it. A variable that holds the chosen one gains the prefix too.
static const char *choose_for_call(const Scan *scan, const ProbedCall *call)
{
    static const char *const usual[] = {"CC", "CXX", "FC", "F77", NULL};
    const char *chosen = NULL;
    for (guint i = call->seen->via->len; i-- > 0;) {
        const VariableUse *via = probed_call_via(call, i);
        if (!via->is_compiler || via->makefile != probed_call_via(call, 0)->makefile)
            continue;
        if (!scan_only_runs(scan, via->name) || scan_sets_per_target(scan, via->name))
            break;
        if (!chosen || g_strv_contains(usual, via->name))
            chosen = via->name;
    }
    return chosen;
}

// Of the files that are read along with this Makefile; with NULL, of all.
static Scan *scan_with(const Probe *probe, const char *makefile)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    for (guint i = 0; i < probe->makes->len; i++) {
        const MakeProcess *make = &g_array_index(probe->makes, MakeProcess, i);
        for (guint j = 0; (!makefile || make->makefile == makefile) && j < make->files->len; j++) {
            if (!g_ptr_array_find(files, make->files->pdata[j], NULL))
                g_ptr_array_add(files, make->files->pdata[j]);
        }
    }
    return scan_new((char **)files->pdata, files->len);
}

bool choose_prefixed(FilePlan *plan, const Planner *planner, bool is_included, GError **obstacle)
{
    const GPtrArray *calls = planner->build->calls_and_tools;
    g_autoptr(Scan) scan = scan_with(planner->build->probe, is_included ? NULL : plan->makefile);
    for (guint i = 0; i < calls->len; i++) {
        const ProbedCall *call = calls->pdata[i];
        if ((!is_included && probed_call_via(call, 0)->makefile != plan->makefile) ||
            is_reached(plan, call))
            continue;
        const char *name = choose_for_call(scan, call);
        if (!name)
            return probed_call_obstructs(
                call, "starts with no variable that is only run, and is the same for all targets",
                obstacle);
        g_ptr_array_add(plan->prefixed, (char *)name);
    }
    return true;
}

// A sub-make that is handed a prefixed compiler prefixes it again, which does no harm.
static bool gains_prefix(const char *before, const char *after, const GPtrArray *starts)
{
    for (guint i = 0; i < starts->len; i++) {
        if (!g_str_has_prefix(after, starts->pdata[i]))
            continue;
        const char *rest = after + strlen(starts->pdata[i]);
        return g_str_equal(before, rest) || gains_prefix(before, rest, starts);
    }
    return false;
}

bool prefix_holds(const ProbedBuild *plain, const Probe *adapted, const char *const *prefixes,
                  GError **obstacle)
{
    const GArray *commands = plain->probe->commands;
    g_autoptr(GPtrArray) starts = g_ptr_array_new_with_free_func(g_free);
    for (; *prefixes; prefixes++) {
        g_auto(GStrv) words = NULL;
        if (g_shell_parse_argv(*prefixes, NULL, &words, NULL))
            g_ptr_array_add(starts, probe_comparable(words));
    }
    if (!adapted->run.succeeded || adapted->commands->len != commands->len || !starts->len)
        return error_set(obstacle, "a prefix changes what make does");
    for (guint i = 0, next = 0; i < commands->len; i++) {
        const ProbedCall call = {&g_array_index(commands, PrintedCommand, i), NULL};
        const GPtrArray *needy = plain->calls_and_tools;
        bool needs_it = next < needy->len && ((ProbedCall *)needy->pdata[next])->seen == call.seen;
        next += needs_it;
        g_autofree char *before = probe_comparable(call.seen->words);
        g_autofree char *after =
            probe_comparable(g_array_index(adapted->commands, PrintedCommand, i).words);
        if (gains_prefix(before, after, starts) || names_match(MAKE_NAMES, call.seen->words[0]))
            continue;
        if (needs_it)
            return probed_call_obstructs(&call, "would not just gain a prefix", obstacle);
        if (strstr(after, starts->pdata[0]))
            return probed_call_obstructs(&call, "reads the compiler's name", obstacle);
    }
    return true;
}
