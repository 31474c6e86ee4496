#include "makefile/proof.h"

#include <string.h>

#include "build/additions.h"
#include "common/error.h"

static bool is_file_of(const Command *command, guint index)
{
    const char *word = command->words[index];
    return word == command->output || word == command_input(command, 0)->path;
}

// Most compiles differ from the one before only in their files, and need no second look.
static bool is_like(const Command *a, const Command *b)
{
    if (!a || a->stage != b->stage || a->inputs->len != 1 || b->inputs->len != 1 ||
        command_input(a, 0)->language != command_input(b, 0)->language ||
        command_input(a, 0)->kind != command_input(b, 0)->kind ||
        !g_str_equal(a->argv[a->compiler_index], b->argv[b->compiler_index]))
        return false;
    guint i = 0;
    while (a->words[i] && b->words[i] &&
           (g_str_equal(a->words[i], b->words[i]) || (is_file_of(a, i) && is_file_of(b, i))))
        i++;
    return !a->words[i] && !b->words[i];
}

bool proof_words_suffice(Setup *setup, const Steps *plain, GError **obstacle)
{
    const Command *previous = NULL;
    for (guint i = 0; i < plain->builds->len; i++) {
        const Step *step = plain->builds->pdata[i];
        if (is_like(previous, step->command))
            continue;
        previous = step->command;
        g_autoptr(Additions) additions = additions_new(setup, step->command, NULL, obstacle);
        if (!additions)
            return false;
        if (additions->flags->skip) {
            g_autofree char *why =
                g_strconcat("cannot be instrumented here: ", additions->flags->skip, NULL);
            return step_obstructs(step, why, obstacle);
        }
        if (!additions_are_only_words(additions, step->command))
            return step_obstructs(step, "must be changed in more ways than by adding flags",
                                  obstacle);
    }
    return true;
}

// The words of `after` that are not `before`'s, or NULL if it has lost one.
static GPtrArray *gained_words(char **before, char **after)
{
    g_autoptr(GPtrArray) gained = g_ptr_array_new();
    for (; *after; after++) {
        if (*before && g_str_equal(*before, *after))
            before++;
        else
            g_ptr_array_add(gained, *after);
    }
    return *before ? NULL : g_steal_pointer(&gained);
}

static bool has(GPtrArray *words, const char *word)
{
    return g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL);
}

static bool has_all(char **words, const GPtrArray *wanted)
{
    for (guint i = 0; i < wanted->len; i++) {
        if (!g_strv_contains((const char **)words, wanted->pdata[i]))
            return false;
    }
    return true;
}

// Whether a word of the link must follow the objects. The built-in profiler's work anywhere.
static bool must_follow(const Setup *setup, const profiler_flags *flags, const char *word)
{
    return !profiler_is_builtin(setup->profiler) && has(flags->libraries, word) &&
           !g_str_has_prefix(word, "-L") && !g_str_has_prefix(word, "-Wl,-rpath");
}

// Whether a profiler's link words must precede it, since they stand in for its functions.
static bool is_wrapped_library(const char *word)
{
    return g_str_equal(word, "-lc") || g_str_has_prefix(word, "-lmpi") || strstr(word, "/libmpi");
}

static bool is_in_order(const Setup *setup, const Command *link, const profiler_flags *flags)
{
    bool after_wrapped = false, library_seen = false;
    guint next_input = 0;
    for (char **word = link->words; *word; word++) {
        bool is_input =
            next_input < link->inputs->len && command_input(link, next_input)->path == *word;
        next_input += is_input;
        if (has(flags->link, *word) || has(flags->libraries, *word)) {
            if (after_wrapped && has(flags->link, *word))
                return false;
            library_seen |= must_follow(setup, flags, *word);
        } else if (is_input && library_seen) {
            return false;
        } else {
            after_wrapped |= is_wrapped_library(*word);
        }
    }
    return true;
}

// `harmless` collects the compiles' flags, which a later link may get as well.
static bool gets_its_words(const Command *plain, const Command *adapted,
                           const profiler_flags *flags, GHashTable *harmless)
{
    g_autoptr(GPtrArray) gained = gained_words(plain->argv, adapted->argv);
    if (!gained || !has_all(adapted->words, flags->compile) ||
        !has_all(adapted->words, flags->link) || !has_all(adapted->words, flags->libraries))
        return false;
    for (guint i = 0; i < gained->len; i++) {
        char *word = gained->pdata[i];
        if (has(flags->compile, word))
            g_hash_table_add(harmless, word);
        else if (!has(flags->link, word) && !has(flags->libraries, word) &&
                 (command_compiles(plain) || !g_hash_table_contains(harmless, word)))
            return false;
    }
    return true;
}

bool proof_holds(Setup *setup, const Steps *plain, const Steps *adapted, GError **obstacle)
{
    if (!adapted->probe->succeeded || adapted->builds->len != plain->builds->len)
        return error_set(obstacle, "appended flags change what make does");
    g_autoptr(GHashTable) harmless = g_hash_table_new(g_str_hash, g_str_equal);
    const Command *previous_plain = NULL, *previous_adapted = NULL;
    for (guint i = 0; i < plain->builds->len; i++) {
        const Step *step = plain->builds->pdata[i];
        const Command *result = ((const Step *)adapted->builds->pdata[i])->command;
        if (is_like(previous_plain, step->command) && is_like(previous_adapted, result))
            continue;
        previous_plain = step->command;
        previous_adapted = result;
        g_autoptr(Additions) additions = additions_new(setup, step->command, NULL, obstacle);
        if (!additions)
            return false;
        if (!gets_its_words(step->command, result, additions->flags, harmless) ||
            (command_links(result) && !is_in_order(setup, result, additions->flags)))
            return step_obstructs(step, "would not get the flags that it needs", obstacle);
    }
    return true;
}
