// Both compilers give their reasons first, at the lines of the statements at fault, and then a
// verdict at the line of the loop.
#include "loops/remarks/compilers.h"

#include "loops/remarks/remark.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *words;
    RemarkKind kind;
} Reason;

static const Reason gcc_reasons[] = {
    {"relevant stmt not supported", REMARK_UNSUPPORTED},
    {"not profitable", REMARK_NOT_WORTH_IT},
    {"iteration count too small", REMARK_NOT_WORTH_IT},
    {"control flow in loop", REMARK_BRANCH},
    {"multiple exits", REMARK_BRANCH},
    {"complicated access pattern", REMARK_SCATTERED},
    {"scatter", REMARK_SCATTERED},
    {"not suitable for", REMARK_SCATTERED},
    {"contains function calls", REMARK_CALL},
    {"statement clobbers memory", REMARK_CALL},
    {"number of iterations cannot be computed", REMARK_UNKNOWN_TRIPS},
    {"would need to be peeled", REMARK_LOW_LEVEL},
    {"would need a runtime", REMARK_LOW_LEVEL},
    {"would not be enough to", REMARK_LOW_LEVEL},
    {"run-time tests exceeds", REMARK_OVERLAP},
    {"possible dependence between", REMARK_DEPENDENCE},
    {"unsupported use in stmt", REMARK_DEPENDENCE},
    {0},
};

static const Reason clang_reasons[] = {
    {"CantVectorizeInstruction", REMARK_UNSUPPORTED},
    {"CFGNotUnderstood", REMARK_BRANCH},
    {"NoCFGForSelect", REMARK_BRANCH},
    {"LoopContainsSwitch", REMARK_BRANCH},
    {"CantIdentifyArrayBounds", REMARK_SCATTERED},
    {"CantVectorizeLibcall", REMARK_CALL},
    {"-fno-math-errno", REMARK_ERRNO},
    {"CantComputeNumberOfIterations", REMARK_UNKNOWN_TRIPS},
    {"CantReorderMemOps", REMARK_OVERLAP},
    {"TooManyMemoryRuntimeChecks", REMARK_OVERLAP},
    {"UnsafeDep", REMARK_DEPENDENCE},
    {"UnsafeMemDep", REMARK_DEPENDENCE},
    {"NonReductionValueUsedOutsideLoop", REMARK_DEPENDENCE},
    {"CantReorderFPOps", REMARK_STRICT_SUM},
    {"VectorizationNotBeneficial", REMARK_NOT_WORTH_IT},
    {0},
};

static RemarkKind strongest_reason(const Reason *reasons, const char *text, RemarkKind so_far)
{
    for (; reasons->words; reasons++)
        if (reasons->kind > so_far && strstr(text, reasons->words))
            so_far = reasons->kind;
    return so_far;
}

static unsigned number_after(const char *text, const char *words)
{
    const char *found = strstr(text, words);
    return found ? strtoul(found + strlen(words), NULL, 10) : 0;
}

// Stores a remark for the "FILE:LINE:COLUMN: " that a message starts with.
static void store_at_prefix(GString *section, const char *message, Remark remark)
{
    static GRegex *prefix;
    prefix = prefix ?: g_regex_new("^(.+?):(\\d+):\\d+: ", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(prefix, message, 0, &match))
        return;
    g_autofree char *file = g_match_info_fetch(match, 1);
    g_autofree char *line = g_match_info_fetch(match, 2);
    remark.file = file;
    remark.line = strtoul(line, NULL, 10);
    remark_store(section, remark);
}

// The call that sets errno for a negative number stands in a branch, and the loop's own verdict
// speaks only of that branch. It is the vectoriser of straight-line code that names the call, so
// the loop vectoriser's own dump, though half as long, will not do.
static bool is_call_of_sqrt(const char *line)
{
    const char *call = strstr(line, ": missed: statement clobbers memory: ");
    return call && (strstr(call, "sqrt (") || strstr(call, "sqrtf ("));
}

// GCC tries each size of vector in turn, and its verdict repeats why the last and smallest failed,
// which is mostly that no two doubles fit. So only the first try tells the cause.
void remarks_from_gcc(GString *section, const char *report)
{
    g_autofree char *lines = g_strdup(report);
    RemarkKind reason = REMARK_NO_REASON;
    bool in_first_try = false, adds_in_order = false;
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_prefix(line, "Analyzing loop at ")) {
            reason = REMARK_NO_REASON;
            in_first_try = true;
            adds_in_order = false;
        }
        const char *message = strstr(line, ": note: ") ?: line;
        if (message != line) {
            adds_in_order |= strstr(message, "in-order (fold-left) reduction") != NULL;
            in_first_try &= !strstr(message, "Re-trying");
        } else if (strstr(line, ": optimized: loop vectorized using ")) {
            store_at_prefix(section, line,
                            (Remark){adds_in_order ? REMARK_SUM_IN_ORDER : REMARK_VECTORISED,
                                     .bytes = number_after(line, "vectorized using ")});
        } else if (strstr(line, ": missed: couldn't vectorize loop")) {
            store_at_prefix(section, line,
                            (Remark){.kind = adds_in_order ? REMARK_STRICT_SUM : reason});
        } else if (is_call_of_sqrt(line)) {
            store_at_prefix(section, line, (Remark){.kind = REMARK_ERRNO});
        } else if (in_first_try && (message = strstr(line, ": missed: "))) {
            reason = strongest_reason(gcc_reasons, message, reason);
        }
    }
}

void remarks_from_gfortran_warnings(GString *section, const char *messages)
{
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
    for (char **line = lines; *line; line++)
        if (g_str_has_suffix(*line, "[-Warray-temporaries]"))
            store_at_prefix(section, *line, (Remark){.kind = REMARK_TEMPORARY});
}

// Of an absolute path, clang leaves out the folders that it shares with the working directory.
static char *whole_path(const char *path)
{
    g_autofree char *folder = g_get_current_dir();
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        g_autofree char *whole = g_canonicalize_filename(path, folder);
        if (g_file_test(whole, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&whole);
    }
    return g_strdup(path);
}

// LLVM writes a remark's own place first, as a flow mapping that it may break after any comma.
static void store_at_debug_loc(GString *section, const char *document, Remark remark)
{
    static GRegex *place;
    place = place
                ?: g_regex_new("^DebugLoc: +{ File: (['\"]?)(.*?)\\1,\\s+Line: (\\d+)",
                               G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(place, document, 0, &match))
        return;
    g_autofree char *quoted = g_match_info_fetch(match, 2);
    g_autofree char *line = g_match_info_fetch(match, 3);
    g_autoptr(GString) file = g_string_new(quoted);
    g_string_replace(file, "''", "'", 0);
    g_autofree char *path = whole_path(file->str);
    remark.file = path;
    remark.line = strtoul(line, NULL, 10);
    remark_store(section, remark);
}

void remarks_from_clang(GString *section, const char *record)
{
    g_auto(GStrv) documents = g_strsplit(record, "\n...\n", -1);
    RemarkKind reason = REMARK_NO_REASON;
    for (char **document = documents; *document; document++) {
        reason = strongest_reason(clang_reasons, *document, reason);
        unsigned lanes = number_after(*document, "VectorizationFactor: '");
        if (lanes)
            store_at_debug_loc(section, *document, (Remark){REMARK_VECTORISED, .lanes = lanes});
        else if (strstr(*document, " MissedDetails\n") || strstr(*document, "NotBeneficial\n"))
            store_at_debug_loc(section, *document, (Remark){.kind = reason});
        else
            continue;
        reason = REMARK_NO_REASON;
    }
}
