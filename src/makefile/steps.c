#include "makefile/steps.h"

#include <string.h>

#include "common/error.h"
#include "compiler/names.h"
#include "makefile/lines.h"
#include "makefile/shell.h"

#define MAKES "make gmake"
#define PRINTERS "echo printf true false : test [ which for case"
#define INTERPRETERS "sh bash dash ksh csh tcsh zsh env perl python python3"
#define OTHER_BUILDERS "cmake ninja meson scons libtool ld ld.*"
#define BUILD_VARIABLES "CC CXX FC F77 F90 MAKE"

enum { DESCRIPTION_LENGTH = 56 };

typedef struct {
    const Compilers *compilers;
    const Probe *probe;
    GHashTable *scripts; // the paths that have been read
} Search;

bool step_obstructs(const Step *step, const char *why, GError **obstacle)
{
    g_autofree char *joined = shell_join(step->seen->words);
    g_autofree char *text = probe_without_markers(joined);
    g_autofree char *start = g_utf8_make_valid(text, MIN(strlen(text), DESCRIPTION_LENGTH));
    return error_set(obstacle, "`%s%s` %s", start, strlen(text) > DESCRIPTION_LENGTH ? "..." : "",
                     why);
}

static bool names_build_tool(const Search *search, const char *word)
{
    return word[0] != '-' && (compilers_find(search->compilers, word) ||
                              names_match(search->compilers->strippers, word) ||
                              names_match(MAKES " " OTHER_BUILDERS, word));
}

static bool text_names_build_tool(const Search *search, const char *text)
{
    static const char letters[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_+-.";
    for (text += strcspn(text, letters); *text; text += strcspn(text, letters)) {
        g_autofree char *word = g_strndup(text, strspn(text, letters));
        text += strlen(word);
        if (names_build_tool(search, word) || names_match(BUILD_VARIABLES, word))
            return true;
    }
    return false;
}

// A dry run does not say where each command runs, so every make's folder is tried.
static bool script_may_build(const Search *search, const char *name)
{
    if (!g_hash_table_add(search->scripts, (char *)name))
        return false;
    for (guint i = 0; i < search->probe->makes->len; i++) {
        const char *folder = g_array_index(search->probe->makes, ProbeMake, i).folder;
        g_autofree char *path = g_canonicalize_filename(name, folder);
        g_autofree char *text = makefile_load(path, NULL);
        if (text && text_names_build_tool(search, text))
            return true;
    }
    return false;
}

// Why a command that is no compiler call, and no make, may yet matter; or NULL.
static const char *suspicion(const Search *search, char **words)
{
    const char *const *list = (const char *const *)words;
    if (names_match(search->compilers->strippers, words[0]) ||
        (names_match("install", words[0]) && g_strv_contains(list, "-s")))
        return "strips its result";
    bool has_output = g_strv_contains(list, "-c") || g_strv_contains(list, "-o");
    for (char **word = words; *word; word++) {
        bool is_script = word == words ? strchr(*word, '/') != NULL
                                       : names_match(INTERPRETERS, words[0]) && **word != '-';
        if (names_build_tool(search, *word) ||
            (strchr(*word, ' ') && text_names_build_tool(search, *word)) ||
            (is_script && script_may_build(search, *word)))
            return "may compile where a dry run cannot see it";
        Input input = input_classify(*word, NULL);
        if (has_output && input_is_code(&input) && word > words && !g_str_equal(word[-1], "-o"))
            return "may be a compiler that profwrap does not know";
        if (strcasestr(*word, "makefile") && names_match("cp ln mv sed cat install", words[0]))
            return "may write a Makefile";
    }
    return NULL;
}

static bool calls_make(const Step *step)
{
    return names_match(MAKES, step->seen->words[0]);
}

// Under -n, only a line that says $(MAKE) starts its make. That one reports before anything else
// is built.
static bool make_started(const Steps *steps, guint index)
{
    const ProbeCommand *call = g_array_index(steps->all, Step, index).seen;
    while (++index < steps->all->len) {
        const Step *next = &g_array_index(steps->all, Step, index);
        if (next->seen->line > call->line && (next->command || calls_make(next)))
            return next->seen->makes_before > call->makes_before;
    }
    return steps->probe->makes->len > call->makes_before;
}

static void clear_step(void *step)
{
    g_clear_pointer(&((Step *)step)->command, command_free);
}

Steps *steps_new(const Compilers *compilers, Probe *probe)
{
    if (!probe)
        return NULL;
    Steps *steps = g_new0(Steps, 1);
    steps->compilers = compilers;
    steps->probe = probe;
    steps->all = g_array_new(false, false, sizeof(Step));
    g_array_set_clear_func(steps->all, clear_step);
    steps->builds = g_ptr_array_new();
    g_autoptr(GHashTable) scripts = g_hash_table_new(g_str_hash, g_str_equal);
    Search search = {compilers, probe, scripts};
    for (guint i = 0; i < probe->commands->len; i++) {
        const ProbeCommand *seen = &g_array_index(probe->commands, ProbeCommand, i);
        if (names_match(PRINTERS, seen->words[0]))
            continue;
        Step step = {seen, command_new(compilers, seen->words, NULL)};
        g_array_append_val(steps->all, step);
    }
    for (guint i = 0; i < steps->all->len; i++) {
        Step *step = &g_array_index(steps->all, Step, i);
        if (step->command && step->command->stage >= STAGE_HEADER)
            g_ptr_array_add(steps->builds, step);
        if (step->command || steps->hidden)
            continue;
        const char *why = !calls_make(step)         ? suspicion(&search, step->seen->words)
                          : !make_started(steps, i) ? "is a make that a dry run cannot follow"
                                                    : NULL;
        if (why)
            step_obstructs(step, why, &steps->hidden);
    }
    return steps;
}

// A variable names its Makefile. Without one, the make that started last is the best guess.
const ProbeMake *step_make(const Steps *steps, const Step *step)
{
    const GArray *makes = steps->probe->makes, *via = step->seen->via;
    for (guint i = step->seen->makes_before; i-- > 0;) {
        const ProbeMake *make = &g_array_index(makes, ProbeMake, i);
        if (!via->len || g_array_index(via, Via, via->len - 1).makefile == make->makefile)
            return make;
    }
    return NULL;
}

void steps_free(Steps *steps)
{
    g_array_unref(steps->all);
    probe_free(steps->probe);
    g_ptr_array_unref(steps->builds);
    g_clear_error(&steps->hidden);
    g_free(steps);
}
