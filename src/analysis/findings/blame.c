#include "analysis/findings/blame.h"

#include "binary/symbols.h"
#include "loops/outline/source_file.h"
#include "profile/names.h"

#include <string.h>

bool function_is_allocator(const Function *function)
{
    static const char *const names[] = {"malloc",   "calloc",         "realloc",       "free",
                                        "memalign", "posix_memalign", "aligned_alloc", "strdup",
                                        "strndup",  "reallocarray",   "cfree",         NULL};
    return !function->module && (g_strv_contains(names, function->name) ||
                                 g_str_has_prefix(function->name, "operator new") ||
                                 g_str_has_prefix(function->name, "operator delete"));
}

// Such as xmalloc: it is named after what it does, and nearly all its time is the allocator's.
static bool wraps_allocator(const CallPath *path)
{
    const CallPath *callee = path->first_child;
    if (!callee || !function_is_allocator(callee->function) ||
        path->function->cost.total_ns == path->cost.total_ns)
        return false;
    g_autofree char *name = function_name_bare(path->function->name);
    return callee->cost.total_ns > path->cost.total_ns / 2 &&
           g_regex_match_simple("alloc|free|release|dup", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_users_own(const CallPath *path)
{
    const Function *function = path->function;
    if (function->kind != KIND_FUNCTION && function->kind != KIND_INLINED)
        return false;
    const char *file = function_source(function).file;
    return !(file && source_is_system(file)) && !wraps_allocator(path);
}

const CallPath *blame_owner(Inquiry *inquiry, const CallPath *path)
{
    const CallPath *owner = path;
    while (owner && !inquiry->owners[owner->index] && !is_users_own(owner))
        owner = owner->parent;
    if (owner && inquiry->owners[owner->index])
        owner = inquiry->owners[owner->index];
    return inquiry->owners[path->index] = owner;
}

Blame blame_find(Inquiry *inquiry, Charge *charge)
{
    const Profile *profile = inquiry->profile;
    g_autofree double *by_path = g_new0(double, profile->paths->len);
    Blame blame = {.charge = charge};
    for (guint i = 0; i < profile->paths->len; i++)
        blame.all_ns += by_path[i] = charge(inquiry, profile->paths->pdata[i]);
    // Finding the owners reads debug information, which a small matter is not worth.
    if (blame.all_ns < LEAST_EVIDENCE_NS)
        return (Blame){.charge = charge};

    g_autofree double *by_function = g_new0(double, profile->functions->len);
    for (guint i = 0; i < profile->paths->len; i++) {
        const CallPath *owner = by_path[i] ? blame_owner(inquiry, profile->paths->pdata[i]) : NULL;
        if (!owner)
            continue;
        double ns = by_function[owner->function->index] += by_path[i];
        if (ns > blame.ns) {
            blame.ns = ns;
            blame.function = owner->function;
        }
    }
    return blame;
}

// For each path: the share of its total time that is charged to the blamed function.
static double *charged_shares(Inquiry *inquiry, const Blame *blame)
{
    const GPtrArray *paths = inquiry->profile->paths;
    double *shares = g_new0(double, paths->len);
    for (guint i = paths->len; --i > 0;) {
        const CallPath *path = paths->pdata[i];
        double ns = blame->charge(inquiry, path);
        const CallPath *owner = ns ? blame_owner(inquiry, path) : NULL;
        shares[i] += owner && owner->function == blame->function ? ns : 0;
        shares[path->parent->index] += shares[i];
        shares[i] /= (double)MAX(path->cost.total_ns, 1);
    }
    return shares;
}

// The sample's line in the function, which may have inlined others there, or be inlined itself.
static SourcePlace place_within_function(const Sample *sample, const Function *function)
{
    g_autoptr(GArray) chain = symbols_inline_chain(sample->module->symbols, sample->address);
    for (guint i = 0; i < chain->len; i++) {
        const InlineFrame *frame = &g_array_index(chain, InlineFrame, i);
        if (g_strcmp0(frame->function, function->name) == 0)
            return frame->place;
    }
    return (SourcePlace){0};
}

Culprit blame_culprit(Inquiry *inquiry, const Blame *blame)
{
    const Function *function = blame->function;
    if (!function)
        return (Culprit){0};
    FunctionSource source = function_source(function);
    Culprit culprit = {function->name, source.file, source.line};

    const GPtrArray *samples = analysis_annotation(inquiry->analysis)->samples;
    g_autofree double *shares = charged_shares(inquiry, blame);
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double most = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        const CallPath *path = sample->path;
        if (!shares[path->index] || !sample->module || !sample->module->symbols)
            continue;
        double share = shares[path->index];
        SourcePlace place = share ? place_within_function(sample, function) : (SourcePlace){0};
        if (!place.line || g_strcmp0(place.file, source.file) != 0)
            continue;
        double *ns = g_hash_table_lookup(by_line, GUINT_TO_POINTER(place.line));
        if (!ns)
            g_hash_table_insert(by_line, GUINT_TO_POINTER(place.line), ns = g_new0(double, 1));
        *ns += share * (double)sample->ns;
        if (*ns > most) {
            most = *ns;
            culprit.line = place.line;
        }
    }
    return culprit;
}

static double busy_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    return function_is_busy(path->function) ? (double)path->cost.self_ns : 0;
}

Culprit culprit_of_function(Inquiry *inquiry, const Function *function)
{
    return blame_culprit(inquiry, &(Blame){.charge = busy_time, .function = function});
}

Culprit culprit_of_loop(Inquiry *inquiry, const SourceLoop *loop)
{
    return (Culprit){routine_name(analysis_annotation(inquiry->analysis), loop->routine),
                     loop->file->path, loop->first_line};
}

const char *blame_text(Inquiry *inquiry, const Blame *blame, Culprit culprit)
{
    double all = inquiry_percent(inquiry, blame->all_ns);
    if (!blame->function)
        return inquiry_text(inquiry, "%.0f%% of the time", all);
    if (blame->ns > 0.9 * blame->all_ns)
        return inquiry_text(inquiry, "%.0f%% of the time, in %s", all,
                            inquiry_name(inquiry, culprit));
    return inquiry_text(inquiry, "%.0f%% of the time, %.0f%% in %s alone", all,
                        inquiry_percent(inquiry, blame->ns), inquiry_name(inquiry, culprit));
}
