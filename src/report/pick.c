// Which function --function names.
#include "common/error.h"
#include "profile/names.h"
#include "report/report.h"
#include "report/text.h"

enum { MAX_CANDIDATES_SHOWN = 10 };

enum fit { FIT_NONE, FIT_PART, FIT_OTHER_CASE, FIT_UNSCOPED, FIT_BARE, FIT_WHOLE };

static bool ends_with_part(const char *text, const char *end, char separator)
{
    size_t before = strlen(text) - strlen(end);
    return g_str_has_suffix(text, end) && (before == 0 || text[before - 1] == separator);
}

static enum fit fit_of_name(const char *name, const char *wanted)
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

// `file` is the end of a source file's path, with or without ":LINE".
static bool is_in_file(const struct function *function, const char *file)
{
    struct function_source source = function_source(function);
    if (!source.file)
        return false;
    g_autofree char *place = g_strdup_printf("%s:%u", source.file, source.line);
    return ends_with_part(source.file, file, '/') || ends_with_part(place, file, '/');
}

// The functions that fit best. `file` may be NULL.
static GPtrArray *find_candidates(const struct profile *profile, const char *file, const char *name)
{
    GPtrArray *candidates = g_ptr_array_new();
    enum fit best = FIT_PART;
    for (unsigned i = 1; i < profile->functions->len; i++) {
        struct function *function = profile->functions->pdata[i];
        enum fit fit = fit_of_name(function->name, name);
        if (fit < best || (file && !is_in_file(function, file)))
            continue;
        if (fit > best)
            g_ptr_array_set_size(candidates, 0);
        best = fit;
        g_ptr_array_add(candidates, function);
    }
    return candidates;
}

// The first colon that is neither part of "::" nor followed by a line number, or NULL.
static const char *end_of_file(const char *wanted)
{
    for (const char *at = strchr(wanted, ':'); at; at = strchr(at + 1, ':')) {
        if (at[1] == ':')
            return NULL;
        if (!g_ascii_isdigit(at[1]))
            return at;
    }
    return NULL;
}

static void refuse_ambiguity(const char *wanted, const GPtrArray *candidates, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(candidates->len, MAX_CANDIDATES_SHOWN); i++) {
        const struct function *function = candidates->pdata[i];
        struct function_source source = function_source(function);
        g_autofree char *name = text_printable(function->name);
        g_autofree char *file = source.file ? g_path_get_basename(source.file) : NULL;
        if (file)
            g_string_append_printf(list, "\n  %s:%u:%s", file, source.line, name);
        else
            g_string_append_printf(list, "\n  %s", name);
    }
    error_set(error, "\"%s\" fits %u functions; name one of them:%s%s", wanted, candidates->len,
              list->str, candidates->len > MAX_CANDIDATES_SHOWN ? "\n  ..." : "");
}

const struct function *report_pick_function(const struct report *report, GError **error)
{
    const char *wanted = report->options->function;
    if (!wanted) {
        error_set(error, "the %s view needs --function NAME", report->view);
        return NULL;
    }
    g_autoptr(GPtrArray) candidates = find_candidates(report->profile, NULL, wanted);
    const char *colon = end_of_file(wanted);
    if (candidates->len == 0 && colon) {
        g_autofree char *file = g_strndup(wanted, colon - wanted);
        g_ptr_array_unref(candidates);
        candidates = find_candidates(report->profile, file, colon + 1);
    }
    if (candidates->len == 1)
        return candidates->pdata[0];
    if (candidates->len > 1)
        refuse_ambiguity(wanted, candidates, error);
    else
        error_set(error,
                  "no function in this run fits \"%s\": it was never called, was always inlined, "
                  "or is not instrumented",
                  wanted);
    return NULL;
}

bool report_pick_any_function(const struct report *report, const struct function **picked,
                              GError **error)
{
    *picked = report->options->function ? report_pick_function(report, error) : NULL;
    return *picked || !report->options->function;
}

GPtrArray *report_functions(const struct report *report, GError **error)
{
    const struct profile *profile = report->profile;
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    if (report->options->function) {
        const struct function *picked = report_pick_function(report, error);
        if (!picked)
            return NULL;
        g_ptr_array_add(functions, (void *)picked);
        return g_steal_pointer(&functions);
    }
    for (unsigned i = 1; i < profile->functions->len; i++)
        g_ptr_array_add(functions, profile->functions->pdata[i]);
    if (report_shows_root(report))
        g_ptr_array_add(functions, profile->root->function);
    return g_steal_pointer(&functions);
}

bool report_shows_root(const struct report *report)
{
    const struct cost *cost = &report->profile->root->cost;
    return cost->self_ns > (report->options->for_reading ? cost->total_ns / 100 : 0);
}
