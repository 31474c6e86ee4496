#include "analysis/findings/blame.h"

#include "analysis/places.h"
#include "binary/symbols.h"
#include "loops/graph/unit.h"
#include "profile/metrics.h"
#include "profile/names.h"

#include <string.h>

double path_bytes(const Profile *profile, const CallPath *path)
{
    const Metric *out = profile_metric(profile, METRIC_BYTES_OUT);
    const Metric *in = profile_metric(profile, METRIC_BYTES_IN);
    return (double)(metric_value(out, OF_PATH, path->index).value +
                    metric_value(in, OF_PATH, path->index).value);
}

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

const CallPath *blame_owner(Inquiry *inquiry, const CallPath *path)
{
    const CallPath *owner = path;
    while (owner && !inquiry->owners[owner->index] &&
           (!function_is_users(owner->function) || wraps_allocator(owner)))
        owner = owner->parent;
    if (owner && inquiry->owners[owner->index])
        owner = inquiry->owners[owner->index];
    return inquiry->owners[path->index] = owner;
}

double blame_busy_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    return function_is_busy(path->function) ? (double)path->cost.self_ns : 0;
}

double *blame_new_times(Inquiry *inquiry)
{
    double *times = g_new0(double, inquiry->profile->paths->len);
    g_ptr_array_add(inquiry->scratch, times);
    return times;
}

Blame blame_find(Inquiry *inquiry, PathCharge *charge)
{
    double *by_path = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++)
        by_path[i] = charge(inquiry, inquiry->profile->paths->pdata[i]);
    return blame_of_times(inquiry, by_path);
}

Blame blame_of_times(Inquiry *inquiry, const double *by_path)
{
    const Profile *profile = inquiry->profile;
    Blame blame = {.by_path = by_path};
    for (guint i = 0; i < profile->paths->len; i++)
        blame.all_ns += by_path[i];
    // Finding the owners reads debug information, which a small matter is not worth.
    if (blame.all_ns < LEAST_EVIDENCE_NS)
        return (Blame){.by_path = by_path};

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

typedef struct {
    double self_ns, total_ns;
} Charged;

// For each path: how much of its time is charged to the blamed function.
static Charged *find_charged(Inquiry *inquiry, const Blame *blame)
{
    const GPtrArray *paths = inquiry->profile->paths;
    Charged *charged = g_new0(Charged, paths->len);
    g_autofree bool *is_below = g_new0(bool, paths->len);
    for (guint i = 1; i < paths->len; i++) {
        const CallPath *path = paths->pdata[i];
        is_below[i] = path->function == blame->function || is_below[path->parent->index];
    }
    for (guint i = paths->len; --i > 0;) {
        const CallPath *path = paths->pdata[i];
        double ns = blame->by_path ? blame->by_path[i] : blame_busy_time(inquiry, path);
        const CallPath *owner = ns && is_below[i] ? blame_owner(inquiry, path) : NULL;
        charged[i].self_ns =
            owner && (owner->function == blame->function || blame->with_callees) ? ns : 0;
        charged[i].total_ns += charged[i].self_ns;
        charged[path->parent->index].total_ns += charged[i].total_ns;
    }
    return charged;
}

// Format 1 does not say what a call instruction called.
static double charged_share(const Charged *charged, const Sample *sample)
{
    const CallPath *path = sample->path;
    if (sample->kind == SAMPLE_SELF)
        return charged[path->index].self_ns / (double)MAX(path->cost.self_ns, 1);
    if (sample->callee)
        return charged[sample->callee->index].total_ns /
               (double)MAX(sample->callee->cost.total_ns, 1);
    return (charged[path->index].total_ns - charged[path->index].self_ns) /
           (double)MAX(path->cost.total_ns, 1);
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
    if (inquiry->is_large)
        return culprit;

    const GPtrArray *samples = analysis_annotation(inquiry->analysis)->samples;
    g_autofree Charged *charged = find_charged(inquiry, blame);
    g_autoptr(GHashTable) by_line = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double most = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        double share = charged_share(charged, sample);
        if (share <= 0 || !sample->module || !sample->module->symbols)
            continue;
        SourcePlace place = place_within_function(sample, function);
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

Annotation *loops_annotation(Inquiry *inquiry)
{
    const GPtrArray *modules = inquiry->profile->modules;
    for (guint i = 0; i < modules->len; i++) {
        Symbols *symbols = ((Module *)modules->pdata[i])->symbols;
        if (symbols && symbols_section(symbols, UNIT_SECTION, &(size_t){0}))
            return analysis_annotation(inquiry->analysis);
    }
    return NULL;
}

Culprit culprit_of_function(Inquiry *inquiry, const Function *function)
{
    return blame_culprit(inquiry, &(Blame){.function = function});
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
