#include "build/rules.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "build/process.h"
#include "build/variables.h"
#include "common/words.h"
#include "compiler/names.h"

// Under ninja, the key of the rule for all files that have none of their own.
#define ANY_OTHER "/"

static void rule_free(FileRule *rule)
{
    if (rule->recipe)
        g_string_free(rule->recipe, true);
    g_clear_pointer(&rule->prerequisites, g_ptr_array_unref);
    g_ptr_array_unref(rule->dependents);
    g_free(rule);
}

static GHashTable *rules_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)rule_free);
}

static FileRule *rule_for(GHashTable *rules, const char *name, const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    FileRule *rule = g_hash_table_lookup(rules, path);
    if (rule)
        return rule;
    rule = g_malloc0(sizeof *rule + strlen(path) + 1);
    rule->dependents = g_ptr_array_new();
    g_strlcpy(rule->path, path, strlen(path) + 1);
    g_hash_table_insert(rules, rule->path, rule);
    return rule;
}

// "target: prerequisites | order-only ones", perhaps with two colons.
static FileRule *read_heading(GHashTable *rules, char *line, const char *folder)
{
    char *colon = strchr(line, ':');
    while (colon && !strchr(": ", colon[1]))
        colon = strchr(colon + 1, ':');
    if (!colon)
        return NULL;
    *colon = '\0';
    FileRule *rule = rule_for(rules, line, folder);
    if (!rule->prerequisites)
        rule->prerequisites = g_ptr_array_new();
    bool order_only = false;
    for (char *rest = colon + 1 + (colon[1] == ':'), *word; (word = strtok_r(rest, " ", &rest));) {
        if (g_str_equal(word, "|")) {
            order_only = true;
            continue;
        }
        FileRule *prerequisite = rule_for(rules, word, folder);
        g_ptr_array_add(prerequisite->dependents, rule);
        if (!order_only)
            g_ptr_array_add(rule->prerequisites, prerequisite->path);
    }
    return rule;
}

// Each file has a paragraph: its variables, its heading, comments, and then its recipe.
GHashTable *rules_parse_make(char *database, const char *folder)
{
    GHashTable *rules = rules_new();
    char *rest = strstr(database, "\n# Files\n"), *heading = NULL;
    FileRule *rule = NULL;
    bool in_recipe = false;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!*line) {
            in_recipe = false;
            rule = NULL;
        } else if (in_recipe) {
            g_string_append_printf(rule->recipe, "%s\n", line);
        } else if (*line != '#') {
            heading = line;
        } else if (heading && g_str_has_prefix(line, "#  Implicit rule search has")) {
            rule = read_heading(rules, g_steal_pointer(&heading), folder);
            if (rule)
                rule->is_known |= !strstr(line, " not ");
        } else if (rule && g_str_has_prefix(line, "#  recipe to execute")) {
            in_recipe = rule->is_known = true;
            rule->recipe = rule->recipe ? rule->recipe : g_string_new(NULL);
        }
    }
    return rules;
}

// Lines of "output: rule". A file that is not among them is a source to ninja.
static GHashTable *parse_ninja(char *targets, const char *folder)
{
    GHashTable *rules = rules_new();
    for (char *line; (line = strsep(&targets, "\n"));) {
        char *colon = g_strrstr(line, ": ");
        if (!colon)
            continue;
        *colon = '\0';
        FileRule *rule = rule_for(rules, line, folder);
        rule->is_known = rule_for(rules, ANY_OTHER, folder)->is_known = true;
        if (!rule->recipe && !g_str_equal(colon + 2, "phony"))
            rule->recipe = g_string_new(colon + 2);
    }
    return rules;
}

// make writes line by line: through a pipe, each would cost a switch of processes.
static char *output_of(const char *folder, GStrv argv, GStrv environment)
{
    int fd = memfd_create("rules", MFD_CLOEXEC);
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL;
    GPid child;
    if (g_spawn_async_with_fds(folder, argv, environment, flags, NULL, NULL, &child, -1, fd, -1,
                               NULL))
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
    char *text;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        text = g_strdup("");
    close(fd);
    return text;
}

static char *ask_make(pid_t tool, const char *program, const char *folder, const char *recording)
{
    g_auto(GStrv) original = process_words(tool, "cmdline");
    GPtrArray *words = words_new();
    words_add(words, program, "-pqk", "-j1", NULL);
    words_add_all(words, original[0] ? original + 1 : NULL);
    g_auto(GStrv) argv = words_end(words);
    g_auto(GStrv) environment = process_words(tool, "environ");
    // Without the hook, the copy would run recipes.
    if (!g_environ_getenv(environment, "LD_PRELOAD"))
        return g_strdup("");
    environment = g_environ_setenv(environment, WRAP_REPLAY, recording, true);
    environment = g_environ_setenv(environment, "LANGUAGE", "C", true);
    return output_of(folder, argv, environment);
}

static char *ask_ninja(pid_t tool, const char *program, const char *folder)
{
    g_auto(GStrv) original = process_words(tool, "cmdline");
    const char *manifest = "build.ninja";
    for (char **word = original; *word; word++)
        if (g_str_has_prefix(*word, "-f") && ((*word)[2] || word[1]))
            manifest = (*word)[2] ? *word + 2 : word[1];
    const char *argv[] = {program, "-f", manifest, "-t", "targets", "all", NULL};
    return output_of(folder, (GStrv)argv, (char *[]){NULL});
}

GHashTable *rules_ask(pid_t tool, const char *recording)
{
    g_autofree char *program = process_link(tool, "exe"), *folder = process_link(tool, "cwd");
    if (program && folder && names_match("make gmake remake", program)) {
        g_autofree char *database = ask_make(tool, program, folder, recording);
        return rules_parse_make(database, folder);
    }
    if (program && folder && names_match("ninja ninja-build samu", program)) {
        g_autofree char *targets = ask_ninja(tool, program, folder);
        return parse_ninja(targets, folder);
    }
    return rules_new();
}

const FileRule *rules_find(GHashTable *rules, const char *path)
{
    const FileRule *rule =
        g_hash_table_lookup(rules, path) ?: g_hash_table_lookup(rules, ANY_OTHER);
    return rule && rule->is_known ? rule : NULL;
}

bool recipe_only_builds(const char *recipe)
{
    static const char other_command[] =
        "(?:^\\t|&&|;|\\|\\|?)[-@+\\s\\\\(]*+(?!$|(?:\\$[({](?:MAKE|CC|CXX|CPP|FC|F77|F90|MPI\\w+|"
        "AR|RANLIB|LD|RM|(?:COMPILE|LINK)\\.\\w+)[)}] *(?:\\$@)?|(?:\\S*[-/])?(?:g?make|cc|gcc|"
        "[cg]\\+\\+|clang\\S*|gfortran|mpi\\w+|ar|ranlib|ld)|cd|echo|mkdir -p|rm -f "
        "\\$@)(?:\\s|$))";
    return !g_regex_match_simple(other_command, recipe, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}
