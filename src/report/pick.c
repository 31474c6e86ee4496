#include "report/pick.h"

#include "common/error.h"
#include "profile/names.h"
#include "report/text.h"

enum { MAX_CANDIDATES_SHOWN = 10, CANDIDATE_NAME_WIDTH = 42 };

typedef enum { FIT_NONE, FIT_PART, FIT_OTHER_CASE, FIT_UNSCOPED, FIT_BARE, FIT_WHOLE } Fit;

static bool ends_with_part(const char *text, const char *end, char separator)
{
    size_t before = strlen(text) - strlen(end);
    return g_str_has_suffix(text, end) && (before == 0 || text[before - 1] == separator);
}

static Fit fit_of_name(const char *name, const char *wanted)
{
    if (!strcasestr(name, wanted) && !strchr(name, '<'))
        return FIT_NONE;
    if (strcmp(name, wanted) == 0)
        return FIT_WHOLE;
    g_autofree char *bare = function_name_bare(name);
    if (strcmp(bare, wanted) == 0)
        return FIT_BARE;
    if (ends_with_part(bare, wanted, ':'))
        return FIT_UNSCOPED;
    // Fortran's names are lower case here, whatever they are in the source.
    g_autofree char *lower = g_ascii_strdown(wanted, -1);
    if (ends_with_part(bare, lower, ':'))
        return FIT_OTHER_CASE;
    return strcasestr(name, wanted) ? FIT_PART : FIT_NONE;
}

// `file` is the end of a source file's path.
static bool is_in_file(const Function *function, const char *file)
{
    return ends_with_part(function_source(function).file ?: "", file, '/');
}

// The functions that fit best. `file` may be NULL.
static GPtrArray *find_candidates(const Profile *profile, const char *file, const char *name)
{
    GPtrArray *candidates = g_ptr_array_new();
    Fit best = FIT_PART;
    for (unsigned i = 1; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        Fit fit = fit_of_name(function->name, name);
        if (fit < best || (file && !is_in_file(function, file)))
            continue;
        if (fit > best)
            g_ptr_array_set_size(candidates, 0);
        best = fit;
        g_ptr_array_add(candidates, function);
    }
    return candidates;
}

// The same for "NAME" or "FILE:NAME", the costliest first.
static GPtrArray *look_up(const Profile *profile, const char *wanted)
{
    GPtrArray *candidates = find_candidates(profile, NULL, wanted);
    const char *colon = strchr(wanted, ':');
    if (candidates->len == 0 && colon && colon[1] != ':') {
        g_autofree char *file = g_strndup(wanted, colon - wanted);
        g_ptr_array_unref(candidates);
        candidates = find_candidates(profile, file, colon + 1);
    }
    FUNCTIONS_SORT(candidates, total_ns);
    return candidates;
}

// What "NAME#N" names, or NULL. A template's instances are too long to type.
static const Function *look_up_numbered(const Profile *profile, const char *wanted)
{
    const char *mark = strrchr(wanted, '#');
    if (!mark)
        return NULL;
    g_autofree char *name = g_strndup(wanted, mark - wanted);
    g_autoptr(GPtrArray) candidates = look_up(profile, name);
    guint64 number = 0;
    g_ascii_string_to_unsigned(mark + 1, 10, 0, candidates->len, &number, NULL);
    return number ? candidates->pdata[number - 1] : NULL;
}

static void refuse_ambiguity(const char *wanted, const GPtrArray *candidates, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(candidates->len, MAX_CANDIDATES_SHOWN); i++) {
        const Function *function = candidates->pdata[i];
        FunctionSource source = function_source(function);
        g_autofree char *total = text_duration((double)function->cost.total_ns);
        g_autofree char *name = text_fit_name(function->name, CANDIDATE_NAME_WIDTH);
        g_string_append_printf(list, "\n  #%-2u %7s  %s", i + 1, total, name);
        if (source.file) {
            g_autofree char *file = g_path_get_basename(source.file);
            g_string_append_printf(list, "  %s:%u", file, source.line);
        }
    }
    error_set(error, "\"%s\" fits %u functions; add a number, as in \"%s#1\":%s%s", wanted,
              candidates->len, wanted, list->str,
              candidates->len > MAX_CANDIDATES_SHOWN ? "\n  ..." : "");
}

static bool refuse_unknown(const Profile *profile, const char *wanted, GError **error)
{
    for (unsigned i = 0; i < profile->modules->len; i++) {
        const Module *module = profile->modules->pdata[i];
        if (!module->symbols)
            return error_set(error,
                             "no function fits \"%s\", but the names of %s are missing; "
                             "prof-report without --function says why",
                             wanted, module->path);
    }
    return error_set(error,
                     "no function in this run fits \"%s\": it was neither counted nor "
                     "met by a sample",
                     wanted);
}

const Function *pick_function(const Profile *profile, const char *wanted, GError **error)
{
    g_autoptr(GPtrArray) candidates = look_up(profile, wanted);
    const Function *picked =
        candidates->len == 1 ? candidates->pdata[0] : look_up_numbered(profile, wanted);
    if (!picked && candidates->len > 1)
        refuse_ambiguity(wanted, candidates, error);
    else if (!picked)
        refuse_unknown(profile, wanted, error);
    return picked;
}

const Function *report_pick_function(const Report *report, GError **error)
{
    if (report->options->function)
        return pick_function(report->profile, report->options->function, error);
    error_set(error, "the %s view needs --function NAME", report->view);
    return NULL;
}

bool report_pick_any_function(const Report *report, const Function **picked, GError **error)
{
    *picked = report->options->function ? report_pick_function(report, error) : NULL;
    return *picked || !report->options->function;
}

GPtrArray *report_functions(const Report *report, GError **error)
{
    const Profile *profile = report->profile;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    if (report->options->function) {
        const Function *picked = report_pick_function(report, error);
        if (!picked)
            return NULL;
        g_ptr_array_add(functions, (void *)picked);
        return g_steal_pointer(&functions);
    }
    for (unsigned i = 1; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        bool all_apart =
            work_of_function(report->work, function).total_ns == 0 && function->cost.total_ns > 0;
        if (!function->is_empty && (!all_apart || !report->options->for_reading))
            g_ptr_array_add(functions, function);
    }
    if (report_shows_root(report))
        g_ptr_array_add(functions, profile->root->function);
    return g_steal_pointer(&functions);
}

bool report_shows_root(const Report *report)
{
    uint64_t least_ns = report->options->for_reading ? report->work->ns / 100 : 0;
    const CallPath *root = report->profile->root;
    return (least_ns ? work_of_path(report->work, root) : root->cost).self_ns > least_ns;
}
