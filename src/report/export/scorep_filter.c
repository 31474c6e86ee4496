// A Score-P filter file. It is a list of words with no quoting, and names are fnmatch patterns.
#include "binary/symbols.h"
#include "report/export/export.h"
#include "report/text.h"

#include <inttypes.h>

// Score-P adds about 0.2 us to a call, which is 4% of one that takes SHORT_NS.
enum { FREQUENT_CALLS = 1000, SHORT_NS = 5000 };

// By function: whether it leads to an MPI call. Those stay, or the calls would lose their context.
static bool *find_mpi_callers(const Profile *profile)
{
    bool *calls_mpi = g_new0(bool, profile->functions->len);
    g_autofree bool *above_mpi = g_new0(bool, profile->paths->len);
    for (unsigned i = profile->paths->len - 1; i > 0; i--) {
        const CallPath *path = profile->paths->pdata[i];
        if (above_mpi[i] || path->function->kind == KIND_MPI)
            above_mpi[path->parent->index] = calls_mpi[path->parent->function->index] = true;
    }
    return calls_mpi;
}

static bool is_short_and_frequent(const Cost *cost)
{
    // Light mode stopped counting because the function was just that.
    return cost->flags & COST_CALLS_AT_LEAST ||
           (cost->calls >= FREQUENT_CALLS && cost->total_ns / cost->calls < SHORT_NS);
}

// NULL for what a filter cannot name: library calls, OpenMP constructs and code with no symbol.
static const char *linker_name(const Function *function)
{
    Symbols *symbols = function->module ? function->module->symbols : NULL;
    const Symbol *symbol = symbols ? symbols_find(symbols, function->address) : NULL;
    return symbol && !strstr(function->name, "[OpenMP") ? symbol->linker_name : NULL;
}

// Writes a pattern that matches the name, as one word that is neither a keyword nor a comment.
static void write_pattern(FILE *out, const char *name)
{
    const char *const keywords[] = {"INCLUDE", "EXCLUDE", "MANGLED", "DEMANGLED", NULL};
    fputs(g_strv_contains(keywords, name) || g_str_has_prefix(name, "SCOREP_") ? " \\" : " ", out);
    for (; *name; name++) {
        if (strchr(" #*?[]", *name))
            fputc('\\', out);
        // A backslash before the end of a line is an error, even an escaped one.
        fputc(g_ascii_isprint(*name) && *name != '\\' ? *name : '?', out);
    }
}

static void write_rules(FILE *out, const Function *function)
{
    const Cost *cost = &function->cost;
    g_autofree char *label = text_fit_name(function->name, 60);
    fprintf(out, "  # %s: %s%" PRIu64 " calls\n", label,
            cost->flags & COST_CALLS_AT_LEAST ? "at least " : "", cost->calls);

    // Score-P's build makes other clones ("dot.isra.0") than this one did.
    g_autofree char *name = g_strdup(linker_name(function));
    if (*name != '.')
        name[strcspn(name, ".")] = '\0';
    fputs("  EXCLUDE MANGLED", out);
    write_pattern(out, name);
    write_pattern(out, name);
    fputs(".*\n", out);

    // A constructor or destructor has several linker names, and Score-P may know it by another.
    if (g_str_has_prefix(name, "_Z")) {
        fputs("  EXCLUDE", out);
        write_pattern(out, function->name);
        fputc('\n', out);
    }
}

bool scorep_filter_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    const Profile *profile = report->profile;
    g_autofree bool *calls_mpi = find_mpi_callers(profile);
    g_autoptr(GPtrArray) excluded = g_ptr_array_new();
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        if (is_short_and_frequent(&function->cost) && !calls_mpi[i] && linker_name(function))
            g_ptr_array_add(excluded, function);
    }
    FUNCTIONS_SORT(excluded, calls);

    fprintf(out,
            "# A Score-P filter, for SCOREP_FILTERING_FILE or scorep --instrument-filter.\n"
            "# It excludes the functions that had %d or more calls, of under %d ns on average,\n"
            "# and led to no MPI call. This run had %u.\n"
            "SCOREP_REGION_NAMES_BEGIN\n",
            FREQUENT_CALLS, SHORT_NS, excluded->len);
    for (unsigned i = 0; i < excluded->len; i++)
        write_rules(out, excluded->pdata[i]);
    fputs("SCOREP_REGION_NAMES_END\n", out);
    return true;
}
