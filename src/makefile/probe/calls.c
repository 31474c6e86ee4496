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

// What the words of a command, and of the scripts that it runs, hint at.
enum {
    SIGN_BUILDER = 1,  // a tool that builds or strips
    SIGN_COMPILER = 2, // which may only be asked for its version
    SIGN_OPERAND = 4,  // something for a compiler to do
};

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

static unsigned signs_of_word(const ScriptSearch *search, const char *word)
{
    if (word[0] == '-')
        return g_str_equal(word, "-c") || g_str_equal(word, "-o") ? SIGN_OPERAND : 0;
    if (names_match(search->compilers->strippers, word) ||
        names_match(search->compilers->linkers, word) ||
        names_match(MAKE_NAMES " " OTHER_BUILDERS, word))
        return SIGN_BUILDER;
    if (compilers_find(search->compilers, word))
        return SIGN_COMPILER;
    Input input = input_classify(word, NULL);
    return input_is_code(&input) ? SIGN_OPERAND : 0;
}

static unsigned signs_of_text(const ScriptSearch *search, const char *text)
{
    static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+-.*";
    unsigned signs = 0;
    for (text += strcspn(text, letters); *text; text += strcspn(text, letters)) {
        g_autofree char *word = g_strndup(text, strspn(text, letters));
        text += strlen(word);
        signs |= signs_of_word(search, word) | (g_str_equal(word, "MAKE") ? SIGN_BUILDER : 0) |
                 (names_match(COMPILER_VARIABLES, word) ? SIGN_COMPILER : 0);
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

static bool may_build(const ScriptSearch *search, char **words)
{
    unsigned signs = 0;
    for (char **word = words; *word; word++) {
        signs |= signs_of_word(search, *word);
        if (strchr(*word, ' '))
            signs |= signs_of_text(search, *word);
        if (word == words ? strchr(*word, '/') != NULL
                          : names_match(INTERPRETERS, words[0]) && **word != '-')
            signs |= signs_of_script(search, *word);
    }
    return signs & SIGN_BUILDER || (signs & SIGN_COMPILER && signs & SIGN_OPERAND);
}

// Why a command that is no compiler call, and no make, may yet matter; or NULL.
static const char *suspicion(const ScriptSearch *search, char **words)
{
    const char *const *list = (const char *const *)words;
    if (names_match(search->compilers->strippers, words[0]) ||
        (names_match("install", words[0]) && g_strv_contains(list, "-s")))
        return "strips its result";
    if (may_build(search, words))
        return "may compile where a dry run cannot see it";
    for (char **word = words; *word; word++) {
        if (strcasestr(*word, "makefile") && names_match("cp ln mv sed cat install", words[0]))
            return "may write a Makefile";
    }
    return NULL;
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
        if (call->command && call->command->stage >= STAGE_HEADER)
            g_ptr_array_add(build->calls, call);
        if (call->command || build->hidden)
            continue;
        const char *why = !calls_make(call)         ? suspicion(&search, call->seen->words)
                          : !was_followed(build, i) ? "is a make that a dry run cannot follow"
                                                    : NULL;
        if (why)
            probed_call_obstructs(call, why, &build->hidden);
    }
    return build;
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
    g_clear_error(&build->hidden);
    g_free(build);
}
