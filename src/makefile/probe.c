#include "makefile/probe.h"

#include <stdlib.h>
#include <string.h>

#include "build/variables.h"
#include "common/words.h"
#include "makefile/block.h"
#include "makefile/dry_run.h"
#include "makefile/shell.h"

#define BANNER "profwrap-probe\t"
// Markers are options that a compiler ignores, since make does run some commands.
#define MARKER "-DPROFWRAP_VIA="
#define FLAGS_MARKER MARKER "f"
#define COMPILER_MARKER MARKER "c"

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
    ProbeMake make = {g_intern_string(fields[0]), g_strdup(fields[1]), g_strdup(fields[2]),
                      g_ptr_array_new_with_free_func(g_free)};
    g_auto(GStrv) files = g_strsplit(fields[3], " ", -1);
    for (char **file = files; *file; file++) {
        if (**file && !is_dependency_file(*file))
            g_ptr_array_add(make.files, g_canonicalize_filename(*file, make.folder));
    }
    g_array_append_val(probe->makes, make);
}

// Takes the markers out of `words`.
static GArray *take_markers(char **words)
{
    GArray *all = g_array_new(false, false, sizeof(Via));
    char **kept = words;
    for (; *words; words++) {
        char *comma = g_str_has_prefix(*words, MARKER) ? strchr(*words, ',') : NULL;
        if (!comma || comma < *words + strlen(FLAGS_MARKER)) {
            *kept++ = *words;
            continue;
        }
        *comma = '\0';
        Via via = {g_intern_string(*words + strlen(FLAGS_MARKER)), g_intern_string(comma + 1),
                   g_str_has_prefix(*words, COMPILER_MARKER)};
        g_array_append_val(all, via);
        g_free(*words);
    }
    *kept = NULL;
    return all;
}

char *probe_without_markers(const char *text)
{
    g_autoptr(GRegex) marker = g_regex_new(" ?" MARKER "[^ ']*", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(marker, text, -1, 0, "", 0, NULL);
}

static void clear_command(void *data)
{
    ProbeCommand *command = data;
    g_strfreev(command->words);
    g_array_unref(command->via);
}

static void clear_make(void *data)
{
    ProbeMake *make = data;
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
        ProbeCommand command = {words, simple->computed, take_markers(words), line,
                                probe->makes->len};
        if (words[0])
            g_array_append_val(probe->commands, command);
        else
            clear_command(&command);
    }
}

static bool run_make(char *const *make, char *const *options, char *const *env, DryRun *run,
                     GError **error)
{
    GPtrArray *words = words_new();
    words_add_all(words, make);
    words_add_all(words, options);
    words_add(words, "-j1", WRAP_BLOCK_OFF, NULL);
    g_auto(GStrv) argv = words_end(words);
    return dry_run(argv, env, run, error);
}

// Make expands GPATH once, just after it has read all Makefiles, and sub-makes inherit it.
static bool run_afresh(char *const *make, char *const *options, const char *ending, DryRun *run,
                       GError **error)
{
    g_autofree char *start = block_template("make/probe.mk", error, "BANNER", BANNER, NULL);
    if (!start)
        return false;
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *top = g_strconcat("PROFWRAP_TOP=", here, NULL);
    g_autofree char *text = g_strconcat("PROFWRAP_PROBE=", start, ending, NULL);
    char *env[] = {"GPATH=$(eval $(value PROFWRAP_PROBE))", "MAKE_RESTARTS=1", top, text, NULL};
    return run_make(make, options, env, run, error);
}

static Probe *run_probe(char *const *make, const char *ending, GError **error)
{
    g_auto(DryRun) run = {0};
    if (!run_afresh(make, (char *[]){"-nBk", NULL}, ending, &run, error))
        return NULL;
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){g_array_new(false, false, sizeof(ProbeMake)),
                     g_array_new(false, false, sizeof(ProbeCommand)), run.succeeded,
                     g_steal_pointer(&run.err)};
    g_array_set_clear_func(probe->makes, clear_make);
    g_array_set_clear_func(probe->commands, clear_command);
    unsigned line = 0;
    for (const char *at = run.out; *at; line++) {
        if (strncmp(at, BANNER, strlen(BANNER)) == 0)
            read_banner(probe, &at);
        else
            read_commands(probe, &at, line);
    }
    return probe;
}

Probe *probe_variables(char *const *make, GError **error)
{
    g_autofree char *markers = block_template("make/markers.mk", error, "FLAGS", FLAGS_MARKER,
                                              "COMPILER", COMPILER_MARKER, NULL);
    return markers ? run_probe(make, markers, error) : NULL;
}

Probe *probe_with_endings(char *const *make, GHashTable *endings, GError **error)
{
    g_autoptr(GString) all = g_string_new(NULL);
    GHashTableIter next;
    g_hash_table_iter_init(&next, endings);
    for (void *makefile, *text; g_hash_table_iter_next(&next, &makefile, &text);)
        g_string_append_printf(all, "ifeq ($(PROFWRAP_ID),%s)\n%sendif\n", (char *)makefile,
                               (char *)text);
    return run_probe(make, all->str, error);
}

GPtrArray *probe_goals(char *const *make, GError **error)
{
    g_auto(DryRun) run = {0};
    if (!run_make(make, (char *[]){"-pqr", NULL}, NULL, &run, error))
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

GPtrArray *probe_targets(char *const *make)
{
    GPtrArray *targets = words_new();
    g_auto(DryRun) run = {0};
    if (!run_afresh(make, (char *[]){"-nBkw", "--trace", NULL}, "", &run, NULL))
        return targets;
    g_autoptr(GRegex) report =
        g_regex_new("^(?:\\S+ Entering directory '(.*)'|\\S+ (Leaving) directory '.*'|"
                    ".*: update target '(.*?)(?:\\(.*\\))?' due to: (?!unknown))",
                    G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GPtrArray) folders = words_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(report, run.out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        const char *folder = folders->len ? folders->pdata[folders->len - 1] : NULL;
        if (*parts[1])
            words_add(folders, parts[1], NULL);
        else if (parts[2] && *parts[2] && folder)
            g_ptr_array_remove_index(folders, folders->len - 1);
        else if (parts[2] && parts[3])
            g_ptr_array_add(targets, g_canonicalize_filename(parts[3], folder));
    }
    return targets;
}

void probe_free(Probe *probe)
{
    g_array_unref(probe->makes);
    g_array_unref(probe->commands);
    g_free(probe->messages);
    g_free(probe);
}
