#include "makefile/probe/probe.h"

#include <stdlib.h>
#include <string.h>

#include "build/variables.h"
#include "common/words.h"
#include "compiler/names.h"
#include "makefile/probe/dry_guard.h"
#include "makefile/probe/submakes.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

#define BANNER "profwrap-probe\t"
#define FLAGS_MARKER DRY_MARKER "f"
#define COMPILER_MARKER DRY_MARKER "c"
#define MARKER_END "=END" // shows where one ends inside a quoted word
#define BLOCK_ON "PROFWRAP=1"

enum {
    MAX_RUNS = 8,              // of make, for one probe
    MAX_MISSING_LENGTH = 8192, // of the names of missing files, which go into MAKEFLAGS
};

static bool is_dependency_file(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && g_strv_contains((const char *[]){".d", ".dep", ".Po", ".Plo", NULL}, suffix);
}

static void read_banner(Probe *probe, const char **text)
{
    const char *end = strchrnul(*text, '\n');
    g_autofree char *line = g_strndup(*text, end - *text);
    *text = *end ? end + 1 : end;
    g_auto(GStrv) fields = g_strsplit(line + strlen(BANNER), "\t", 4);
    if (g_strv_length(fields) < 4)
        return;
    MakeProcess make = {g_intern_string(fields[0]), g_strdup(fields[1]), g_strdup(fields[2]),
                        g_ptr_array_new()};
    g_auto(GStrv) files = g_strsplit(fields[3], " ", -1);
    for (char **file = files; *file; file++) {
        if (!**file || is_dependency_file(*file))
            continue;
        g_autofree char *absolute = g_canonicalize_filename(*file, make.folder);
        char *path = (char *)g_intern_string(absolute);
        g_ptr_array_add(make.files, path);
        if (!g_ptr_array_find(probe->files, path, NULL))
            g_ptr_array_add(probe->files, path);
    }
    g_array_append_val(probe->makes, make);
}

// Takes the markers out of `words`.
static GArray *take_markers(char **words)
{
    GArray *all = g_array_new(false, false, sizeof(VariableUse));
    char **kept = words;
    for (; *words; words++) {
        char *comma = g_str_has_prefix(*words, DRY_MARKER) ? strchr(*words, ',') : NULL;
        if (!comma || comma < *words + strlen(FLAGS_MARKER)) {
            *kept++ = *words;
            continue;
        }
        *comma = '\0';
        if (g_str_has_suffix(comma + 1, MARKER_END))
            comma[1 + strlen(comma + 1) - strlen(MARKER_END)] = '\0';
        VariableUse via = {g_intern_string(*words + strlen(FLAGS_MARKER)),
                           g_intern_string(comma + 1), g_str_has_prefix(*words, COMPILER_MARKER)};
        g_array_append_val(all, via);
        g_free(*words);
    }
    *kept = NULL;
    return all;
}

char *probe_without_markers(const char *text)
{
    g_autoptr(GRegex) marker =
        g_regex_new(" ?" DRY_MARKER "[^ ']*?(" MARKER_END "|(?=[ ']|$))", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(marker, text, -1, 0, "", 0, NULL);
}

char *probe_comparable(char *const *words)
{
    g_autofree char *joined = g_strjoinv(" ", (GStrv)words);
    char *text =
        strstr(joined, "PROFWRAP") ? probe_without_markers(joined) : g_steal_pointer(&joined);
    char *kept = text;
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isspace(*at) && !g_ascii_isdigit(*at))
            *kept++ = *at;
    }
    *kept = '\0';
    return text;
}

static void clear_command(void *data)
{
    PrintedCommand *command = data;
    g_strfreev(command->words);
    g_array_unref(command->via);
}

static void clear_make(void *data)
{
    MakeProcess *make = data;
    g_free(make->folder);
    g_free(make->shell);
    g_ptr_array_unref(make->files);
}

static void read_commands(Probe *probe, const char **text, unsigned line)
{
    g_autoptr(GArray) found = shell_read_line(text);
    for (guint i = 0; i < found->len; i++) {
        ShellCommand *simple = &g_array_index(found, ShellCommand, i);
        char **words = g_steal_pointer(&simple->words);
        PrintedCommand command = {words, simple->computed, take_markers(words), line,
                                  probe->makes->len};
        if (words[0])
            g_array_append_val(probe->commands, command);
        else
            clear_command(&command);
    }
}

// How to run make for a probe.
typedef struct {
    GPtrArray *argv;
    char *ending;          // Makefile text for each make to evaluate
    GHashTable *stand_ins; // real path -> text
} MakeQuery;

static MakeQuery query_new(char *const *make, const char *options, const char *block)
{
    MakeQuery query = {words_new(), NULL,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    words_add_all(query.argv, make);
    words_add(query.argv, options, "-j1", block, NULL);
    // Make spends a fifth of a dry run on looking for each file in RCS and SCCS.
    words_add(query.argv, "--eval=%::%,v", "--eval=%::RCS/%,v", "--eval=%::RCS/%", "--eval=%::s.%",
              "--eval=%::SCCS/s.%", NULL);
    return query;
}

static void query_clear(MakeQuery *query)
{
    g_ptr_array_unref(query->argv);
    g_free(query->ending);
    g_hash_table_unref(query->stand_ins);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MakeQuery, query_clear)

static bool run_make(const MakeQuery *query, char *const *env, DryRun *run, GError **error)
{
    GPtrArray *words = words_new();
    words_extend(words, query->argv);
    g_auto(GStrv) argv = words_end(words);
    return dry_run(argv, env, query->stand_ins, run, error);
}

// Make expands GPATH once, just after it has read all Makefiles, and sub-makes inherit it.
static Probe *ask_once(const MakeQuery *query, GError **error)
{
    g_autofree char *start = block_template("make/probe.mk", error, "BANNER", BANNER, NULL);
    if (!start)
        return NULL;
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *top = g_strconcat("PROFWRAP_TOP=", here, NULL);
    g_autofree char *text = g_strconcat("PROFWRAP_PROBE=", start, query->ending, NULL);
    char *env[] = {"GPATH=$(eval $(value PROFWRAP_PROBE))", "MAKE_RESTARTS=1", top, text, NULL};
    g_autoptr(Probe) probe = g_new0(Probe, 1);
    probe->makes = g_array_new(false, false, sizeof(MakeProcess));
    probe->commands = g_array_new(false, false, sizeof(PrintedCommand));
    probe->files = g_ptr_array_new();
    g_array_set_clear_func(probe->makes, clear_make);
    g_array_set_clear_func(probe->commands, clear_command);
    if (!run_make(query, env, &probe->run, error))
        return NULL;
    // A loop over folders hides the status of all but its last make.
    probe->run.succeeded &= !strstr(probe->run.err, ": *** ");
    unsigned line = 0;
    for (const char *at = probe->run.out; *at; line++) {
        if (strncmp(at, BANNER, strlen(BANNER)) == 0)
            read_banner(probe, &at);
        else
            read_commands(probe, &at, line);
    }
    return g_steal_pointer(&probe);
}

static bool calls_make(const Probe *probe)
{
    for (guint i = 0; i < probe->commands->len; i++) {
        if (names_match(MAKE_NAMES, g_array_index(probe->commands, PrintedCommand, i).words[0]))
            return true;
    }
    return false;
}

// Returns whether the query has changed.
static bool add_literal_makes(MakeQuery *query, const Probe *probe)
{
    bool added = false;
    for (guint i = 0; i < probe->files->len; i++) {
        g_autofree char *path = realpath(probe->files->pdata[i], NULL);
        if (!path)
            continue;
        g_autofree char *text =
            g_strdup(g_hash_table_lookup(query->stand_ins, path)) ?: makefile_load(path, NULL);
        char *marked = text ? submakes_mark(text) : NULL;
        if (marked)
            g_hash_table_insert(query->stand_ins, g_steal_pointer(&path), marked);
        added |= marked != NULL;
    }
    return added;
}

// In an unbuilt tree, one folder's make misses what another's has only pretended to build. An empty
// rule lets it go on. Returns whether the query has changed.
static bool add_missing_files(MakeQuery *query, const Probe *probe)
{
    g_autoptr(GRegex) missing =
        g_regex_new("No rule to make target '([\\w.+-]*/[\\w.+/-]*\\.(?:[ao]|so|mod))', needed",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(missing, probe->run.err, 0, &match);
         g_match_info_matches(match) && names->len < MAX_MISSING_LENGTH;
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(names, "%s ", name);
    }
    if (!names->len)
        return false;
    words_add_printf(query->argv, "--eval=%s:", names->str);
    words_add(query->argv, "--eval=.DEFAULT_GOAL:=", NULL);
    return true;
}

static Probe *ask(MakeQuery *query, GError **error)
{
    for (int runs = 1;; runs++) {
        Probe *probe = ask_once(query, error);
        if (!probe || runs == MAX_RUNS || !calls_make(probe) ||
            !(add_literal_makes(query, probe) || add_missing_files(query, probe)))
            return probe;
        probe_free(probe);
    }
}

static void add_stand_ins(MakeQuery *query, GHashTable *texts)
{
    GHashTableIter next;
    g_hash_table_iter_init(&next, texts);
    for (void *path, *text; g_hash_table_iter_next(&next, &path, &text);)
        g_hash_table_insert(query->stand_ins, g_strdup(path), g_strdup(text));
}

Probe *probe_variables(char *const *make, GHashTable *texts, const char *compiler_names,
                       GError **error)
{
    g_auto(MakeQuery) query = query_new(make, "-nBk", WRAP_BLOCK_OFF);
    add_stand_ins(&query, texts);
    query.ending =
        block_template("make/markers.mk", error, "FLAGS", FLAGS_MARKER, "COMPILER", COMPILER_MARKER,
                       "END", MARKER_END, "NAMES", compiler_names, NULL);
    return query.ending ? ask(&query, error) : NULL;
}

Probe *probe_changed(char *const *make, GHashTable *texts, GError **error)
{
    g_auto(MakeQuery) query = query_new(make, "-nBk", BLOCK_ON);
    add_stand_ins(&query, texts);
    return ask(&query, error);
}

GPtrArray *probe_goals(char *const *make, GError **error)
{
    g_auto(MakeQuery) query = query_new(make, "-pqr", WRAP_BLOCK_OFF);
    g_auto(DryRun) run = {0};
    if (!run_make(&query, NULL, &run, error))
        return NULL;
    // In make's database, each target starts a paragraph.
    g_autoptr(GRegex) target = g_regex_new(
        "\n\n(?:#.*\n[^#\n].*=.*\n)*(\\w[\\w.+/-]*)(?<!\\.o):(?!=)", G_REGEX_RAW, 0, NULL);
    GPtrArray *goals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(target, run.out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(goals, g_match_info_fetch(match, 1));
    words_sort(goals);
    return goals;
}

// The lines that a make prints between two of its reports, each behind a tab. Those of its
// sub-makes are left out.
static char *recipe_after(const char *report)
{
    g_autoptr(GRegex) next =
        g_regex_new("^(?:\\S+ (?:Entering|Leaving) directory |\\S+: (?:update )?target ')",
                    G_REGEX_RAW, 0, NULL);
    GString *recipe = g_string_new(NULL);
    int depth = 0;
    for (const char *at = text_next_line(report); *at; at = text_next_line(at)) {
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        bool is_report = g_regex_match(next, line, 0, NULL);
        if (is_report && strstr(line, " Entering directory "))
            depth++;
        else if (is_report && !depth)
            break;
        else if (is_report && strstr(line, " Leaving directory "))
            depth--;
        else if (!depth)
            g_string_append_printf(recipe,
                                   g_str_has_suffix(recipe->str, "\\\n") ? "%s\n" : "\t%s\n", line);
    }
    return g_string_free(recipe, false);
}

GPtrArray *probe_targets(char *const *make, GHashTable *others)
{
    GPtrArray *targets = words_new();
    g_auto(MakeQuery) query = query_new(make, "-nBkw", WRAP_BLOCK_OFF);
    words_add(query.argv, "--trace", NULL);
    g_autoptr(Probe) probe = ask(&query, NULL);
    if (!probe)
        return targets;
    g_autoptr(GRegex) report =
        g_regex_new("^(?:\\S+ Entering directory '(.*)'|\\S+ (Leaving) directory '.*'|"
                    ".*: update target '(.*?)(?:\\(.*\\))?' due to: (?!unknown)|"
                    "\\S+: (?:update )?target '(.*)' (?:does not exist|due to: unknown))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GPtrArray) folders = words_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(report, probe->run.out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        const char *folder = folders->len ? folders->pdata[folders->len - 1] : NULL;
        int start = 0;
        if (*parts[1])
            words_add(folders, parts[1], NULL);
        else if (parts[2] && *parts[2] && folder)
            g_ptr_array_remove_index(folders, folders->len - 1);
        else if (parts[2] && parts[3] && !parts[4])
            g_ptr_array_add(targets, g_canonicalize_filename(parts[3], folder));
        else if (others && g_match_info_fetch_pos(match, 4, &start, NULL) && start > 0)
            g_hash_table_insert(others, g_canonicalize_filename(parts[4], folder),
                                recipe_after(probe->run.out + start));
    }
    return targets;
}

void probe_free(Probe *probe)
{
    g_array_unref(probe->makes);
    g_array_unref(probe->commands);
    g_ptr_array_unref(probe->files);
    dry_run_clear(&probe->run);
    g_free(probe);
}
