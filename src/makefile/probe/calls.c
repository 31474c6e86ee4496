#include "makefile/probe/calls.h"

#include <string.h>

#include "common/error.h"
#include "compiler/names.h"
#include "makefile/probe/submakes.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

#define PRINTERS "echo printf true false : test [ which for case"
#define INTERPRETERS "sh bash dash ksh csh tcsh zsh env perl python python3"
#define OTHER_BUILDERS "cmake ninja meson scons libtool"
#define COMPILER_VARIABLES "CC CXX FC F77 F90"

enum { DESCRIPTION_LENGTH = 56 };

// What the commands of a script hint at.
enum {
    SIGN_BUILDS = 1,
    SIGN_RUNS_ARGUMENT = 2, // it would build, if it were handed a compiler
};

// A command in a script of any language: a $ if its program is a variable (submatch 1), the program
// (2), and the rest of the line (3). Comments and messages are skipped.
#define SCRIPT_PROSE "^[ \\t]*#.*|\\b(?:echo|printf?|die|warn)[ (]+(?:\"[^\"\\n]*\"|'[^'\\n]*')"
#define SCRIPT_SHELL_START "^|[;&|`]|\\$\\(|\\b(?:then|do|else|exec|if|time|eval|try|system)\\s"
#define SCRIPT_CALL_START "\\b(?:system|[pP]open|run|call|check_call|check_output)\\([ \\[]*f?"
#define SCRIPT_COMMAND                                                                             \
    "(?:" SCRIPT_PROSE ")(*SKIP)(*FAIL)|(?:" SCRIPT_SHELL_START "|" SCRIPT_CALL_START ")"          \
    "[ \\t\"']*(\\$?)[{(]?([\\w./+@*-]+)[})\"',]*(?=$|[ \\t;&|](.*))"

typedef struct {
    const Compilers *compilers;
    const Probe *probe;
    GHashTable *scripts; // name -> its signs
} ScriptSearch;

bool probed_call_obstructs(const ProbedCall *call, const char *why, GError **obstacle)
{
    g_autofree char *joined = shell_join(call->seen->words);
    g_autofree char *text = probe_without_markers(joined);
    g_autofree char *start = g_utf8_make_valid(text, MIN(strlen(text), DESCRIPTION_LENGTH));
    return error_set(obstacle, "`%s%s` %s", start, strlen(text) > DESCRIPTION_LENGTH ? "..." : "",
                     why);
}

static bool is_tool(const Compilers *compilers, const char *word)
{
    return names_match(compilers->strippers, word) || names_match(compilers->linkers, word);
}

static bool is_builder(const Compilers *compilers, const char *word)
{
    return is_tool(compilers, word) || names_match(MAKE_NAMES " " OTHER_BUILDERS, word);
}

static unsigned signs_of_command(const Compilers *compilers, bool is_variable, const char *program,
                                 const char *rest)
{
    bool passes_on = strstr(rest, "$@") || strstr(rest, "$*");
    bool has_work =
        passes_on || g_regex_match_simple("(^|[ \"'])-[co]\\b|\\.(c|cc|cpp|cxx|[fF](90)?)\\b", rest,
                                          G_REGEX_RAW, 0);
    if (is_variable ? g_str_equal(program, "MAKE") : is_builder(compilers, program))
        return SIGN_BUILDS;
    if (has_work &&
        (names_match(COMPILER_VARIABLES, program) || compilers_find(compilers, program)))
        return SIGN_BUILDS;
    return is_variable && (has_work || strchr("@*", *program)) ? SIGN_RUNS_ARGUMENT : 0;
}

static unsigned signs_of_text(const ScriptSearch *search, const char *text)
{
    g_autoptr(GRegex) command =
        g_regex_new(SCRIPT_COMMAND, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    unsigned signs = 0;
    for (g_regex_match(command, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        signs |= signs_of_command(search->compilers, *parts[1], parts[2], parts[3] ?: "");
    }
    return signs;
}

// A dry run does not say where each command runs, so every make's folder is tried.
static unsigned signs_of_script(const ScriptSearch *search, const char *name)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(search->scripts, name, NULL, &known))
        return GPOINTER_TO_UINT(known);
    unsigned signs = 0;
    for (guint i = 0; i < search->probe->makes->len; i++) {
        const char *folder = g_array_index(search->probe->makes, MakeProcess, i).folder;
        g_autofree char *path = g_canonicalize_filename(name, folder);
        g_autofree char *text = makefile_load(path, NULL);
        signs |= text ? signs_of_text(search, text) : 0;
    }
    g_hash_table_insert(search->scripts, (char *)name, GUINT_TO_POINTER(signs));
    return signs;
}

// As in `xargs gcc -c`. A generator that is only told the compiler's name has no such option.
static bool runs_compiler(const ScriptSearch *search, char **words)
{
    const char *const *rest = (const char *const *)words + 1;
    return compilers_find(search->compilers, words[0]) &&
           (g_strv_contains(rest, "-c") || g_strv_contains(rest, "-o"));
}

static bool may_build(const ScriptSearch *search, char **words)
{
    bool interprets = names_match(INTERPRETERS, words[0]), has_compiler = false;
    unsigned signs = strchr(words[0], '/') ? signs_of_script(search, words[0]) : 0;
    for (char **word = words; *word; word++) {
        if (**word == '-')
            continue;
        g_autofree char *first = g_strndup(*word, strcspn(*word, " "));
        has_compiler |= compilers_find(search->compilers, first) != NULL;
        if (is_builder(search->compilers, *word) || runs_compiler(search, word))
            return true;
        if (word == words || interprets)
            signs |= strchr(*word, ' ') ? signs_of_text(search, *word) : 0;
        // Only the first operand is the script; the others are its data.
        if (word != words && interprets && !strchr(*word, '=')) {
            signs |= signs_of_script(search, *word);
            interprets = names_match(INTERPRETERS, *word);
        }
    }
    return signs & SIGN_BUILDS || (signs & SIGN_RUNS_ARGUMENT && has_compiler);
}

// What a line with $(MAKE) prints, such as "Using MAKE: /usr/bin/make", stands among the commands.
static bool is_message(char **words)
{
    if (!g_ascii_isupper(words[0][0]) || strchr(words[0], '/'))
        return false;
    g_autofree char *program = g_find_program_in_path(words[0]);
    return !program;
}

// Why a command that is no compiler call, and no make, may yet matter; or NULL.
static const char *suspicion(const ScriptSearch *search, char **words)
{
    const char *const *list = (const char *const *)words;
    if (names_match("install", words[0]) && g_strv_contains(list, "-s"))
        return "strips its result";
    if (may_build(search, words) && !is_message(words))
        return "may compile where a dry run cannot see it";
    for (char **word = words; *word; word++) {
        if (!strcasestr(*word, "makefile") || !names_match("cp ln mv sed cat install", words[0]))
            continue;
        // A marker has the name of its Makefile.
        g_autofree char *own = probe_without_markers(*word);
        if (strcasestr(own, "makefile"))
            return "may write a Makefile";
    }
    return NULL;
}

// Such as h5cc, which is known only by standing in a compiler's variable.
static bool calls_unknown_compiler(const ProbedCall *call)
{
    const char *const *words = (const char *const *)call->seen->words;
    return !call->command && call->seen->via->len && probed_call_via(call, 0)->is_compiler &&
           (g_strv_contains(words, "-c") || g_strv_contains(words, "-o"));
}

static bool calls_make(const ProbedCall *call)
{
    return names_match(MAKE_NAMES, call->seen->words[0]);
}

// A make that has started reports before anything else is built.
static bool was_followed(const ProbedBuild *build, guint index)
{
    if (!build->probe->run.succeeded)
        return false;
    const PrintedCommand *call = g_array_index(build->all, ProbedCall, index).seen;
    while (++index < build->all->len) {
        const ProbedCall *next = &g_array_index(build->all, ProbedCall, index);
        if (next->seen->line > call->line && (next->command || calls_make(next)))
            return next->seen->makes_before > call->makes_before;
    }
    return build->probe->makes->len > call->makes_before;
}

static void clear_call(void *call)
{
    g_clear_pointer(&((ProbedCall *)call)->command, command_free);
}

ProbedBuild *probed_build_new(const Compilers *compilers, Probe *probe)
{
    if (!probe)
        return NULL;
    ProbedBuild *build = g_new0(ProbedBuild, 1);
    build->compilers = compilers;
    build->probe = probe;
    build->all = g_array_new(false, false, sizeof(ProbedCall));
    g_array_set_clear_func(build->all, clear_call);
    build->calls = g_ptr_array_new();
    build->calls_and_tools = g_ptr_array_new();
    g_autoptr(GHashTable) scripts = g_hash_table_new(g_str_hash, g_str_equal);
    ScriptSearch search = {compilers, probe, scripts};
    for (guint i = 0; i < probe->commands->len; i++) {
        const PrintedCommand *seen = &g_array_index(probe->commands, PrintedCommand, i);
        if (names_match(PRINTERS, seen->words[0]))
            continue;
        ProbedCall call = {seen, command_new(compilers, seen->words, ".")};
        g_array_append_val(build->all, call);
    }
    for (guint i = 0; i < build->all->len; i++) {
        ProbedCall *call = &g_array_index(build->all, ProbedCall, i);
        bool makes_code = call->command && call->command->stage >= STAGE_HEADER;
        bool calls_tool = is_tool(compilers, call->seen->words[0]) || calls_unknown_compiler(call);
        if (makes_code)
            g_ptr_array_add(build->calls, call);
        if (makes_code || calls_tool)
            g_ptr_array_add(build->calls_and_tools, call);
        if (call->command || calls_tool || build->hidden)
            continue;
        const char *why = !calls_make(call)         ? suspicion(&search, call->seen->words)
                          : !was_followed(build, i) ? "is a make that a dry run cannot follow"
                                                    : NULL;
        if (why)
            probed_call_obstructs(call, why, &build->hidden);
    }
    return build;
}

static char *describe_missing(const ProbedCall *call, const char *name)
{
    const char *variable = NULL;
    for (guint i = 0; i < call->seen->via->len; i++)
        variable =
            probed_call_via(call, i)->is_compiler ? probed_call_via(call, i)->name : variable;
    if (!variable)
        return g_strdup_printf("the compiler %s is missing; install it, or mend the Makefile",
                               name);
    return g_strdup_printf("the compiler %s is missing; install it, or give make another, as in: "
                           "prof-adapt -- %s=COMPILER",
                           name, variable);
}

char *probed_build_missing_compiler(const ProbedBuild *build)
{
    const char *previous = NULL;
    for (guint i = 0; i < build->calls_and_tools->len; i++) {
        const ProbedCall *call = build->calls_and_tools->pdata[i];
        const char *name = call->seen->words[call->command ? call->command->compiler_index : 0];
        // One with a relative path may be a product of the build.
        if (g_strcmp0(name, previous) == 0 || (name[0] != '/' && strchr(name, '/')))
            continue;
        g_autofree char *path = g_find_program_in_path(previous = name);
        if (!path)
            return describe_missing(call, name);
    }
    return NULL;
}

// A variable names its Makefile. Without one, the make that started last is the best guess.
const MakeProcess *probed_call_make(const ProbedBuild *build, const ProbedCall *call)
{
    const GArray *makes = build->probe->makes, *via = call->seen->via;
    for (guint i = call->seen->makes_before; i-- > 0;) {
        const MakeProcess *make = &g_array_index(makes, MakeProcess, i);
        if (!via->len || probed_call_via(call, via->len - 1)->makefile == make->makefile)
            return make;
    }
    return NULL;
}

void probed_build_free(ProbedBuild *build)
{
    g_array_unref(build->all);
    probe_free(build->probe);
    g_ptr_array_unref(build->calls);
    g_ptr_array_unref(build->calls_and_tools);
    g_clear_error(&build->hidden);
    g_free(build);
}
