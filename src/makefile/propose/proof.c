#include "makefile/propose/proof.h"

#include <string.h>
#include <unistd.h>

#include "build/additions.h"
#include "common/error.h"
#include "compiler/names.h"
#include "makefile/flag_kinds.h"
#include "makefile/probe/dry_guard.h"
#include "makefile/probe/submakes.h"

struct Proof {
    Setup *setup;
    const ProbedBuild *plain;
    GHashTable *additions; // ProbedCall -> Additions, but for a call that is like the one before
    GHashTable *compile_words; // a link may get these as well
    GHashTable *link_options;  // and a compile these
    GError *obstacle;          // the first call that needs more than words
};

static bool is_file_of(const CompilerCommand *command, guint index)
{
    const char *word = command->words[index];
    return word == command->output || word == command_input(command, 0)->path;
}

// Most compiles differ from the one before only in their files, and need no second look.
static bool is_like(const CompilerCommand *a, const CompilerCommand *b)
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

// A compile would warn of a file, unless that comes after -Xlinker.
static void collect_options(GHashTable *set, const GPtrArray *words)
{
    char **word = (char **)words->pdata;
    for (guint i = 0; i < words->len; i++) {
        if (word[i][0] == '-' || (i && g_str_equal(word[i - 1], "-Xlinker")))
            g_hash_table_add(set, word[i]);
    }
}

// The compiler, or its mpi.h, may be named from the folder of a sub-make.
static Additions *additions_in_folder(const Proof *proof, const ProbedCall *call, GError **error)
{
    const MakeProcess *make = probed_call_make(proof->plain, call);
    g_autofree char *here = g_get_current_dir();
    bool moved = make && chdir(make->folder) == 0;
    g_autoptr(Additions) additions = additions_new(proof->setup, call->command, NULL, error);
    if (moved && chdir(here) != 0 && additions) {
        error_set_errno(error, "cannot enter %s", here);
        return NULL;
    }
    return g_steal_pointer(&additions);
}

static bool add_call(Proof *proof, const ProbedCall *call, GError **error)
{
    GError **obstacle = proof->obstacle ? NULL : &proof->obstacle;
    if (call->seen->computed) {
        probed_call_obstructs(call, "is partly computed by the shell", obstacle);
        return true;
    }
    Additions *additions = additions_in_folder(proof, call, error);
    if (!additions)
        return false;
    g_hash_table_insert(proof->additions, (ProbedCall *)call, additions);
    const DefinitionFlags *flags = additions->flags;
    for (guint i = 0; i < flags->compile->len; i++)
        g_hash_table_add(proof->compile_words, flags->compile->pdata[i]);
    collect_options(proof->link_options, flags->link);
    collect_options(proof->link_options, flags->libraries);
    if (flags->skip) {
        g_autofree char *why = g_strconcat("cannot be instrumented here: ", flags->skip, NULL);
        probed_call_obstructs(call, why, obstacle);
    } else if (!additions_are_only_words(additions, call->command)) {
        probed_call_obstructs(call, "must be changed in more ways than by adding flags", obstacle);
    }
    return true;
}

Proof *proof_new(Setup *setup, const ProbedBuild *plain, GError **error)
{
    g_autoptr(Proof) proof = g_new(Proof, 1);
    *proof = (Proof){setup,
                     plain,
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)additions_free),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new(g_str_hash, g_str_equal),
                     NULL};
    const CompilerCommand *previous = NULL;
    for (guint i = 0; i < plain->calls->len; i++) {
        const ProbedCall *call = plain->calls->pdata[i];
        if (!call->seen->computed && is_like(previous, call->command))
            continue;
        previous = call->command;
        if (!add_call(proof, call, error))
            return NULL;
    }
    return g_steal_pointer(&proof);
}

bool proof_is_possible(const Proof *proof, GError **obstacle)
{
    return !proof->obstacle || error_set(obstacle, "%s", proof->obstacle->message);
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
static bool must_follow(const Setup *setup, const DefinitionFlags *flags, const char *word)
{
    return !definition_is_builtin(setup->profiler) && has(flags->libraries, word) &&
           !g_str_has_prefix(word, "-L") && !g_str_has_prefix(word, "-Wl,-rpath");
}

// Whether a profiler's link words must precede it, since they stand in for its functions.
static bool is_wrapped_library(const char *word)
{
    return g_str_equal(word, "-lc") || g_str_has_prefix(word, "-lmpi") || strstr(word, "/libmpi");
}

static bool is_in_order(const Setup *setup, const CompilerCommand *link,
                        const DefinitionFlags *flags)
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

// `spare` has the words that do the command no harm.
static bool gets_its_words(const CompilerCommand *plain, const CompilerCommand *adapted,
                           const DefinitionFlags *flags, GHashTable *spare)
{
    g_autoptr(GPtrArray) gained = gained_words(plain->argv, adapted->argv);
    // After a variable that ends in -o or -I, our first word would be that option's value.
    bool keeps_files = plain->inputs->len == adapted->inputs->len &&
                       g_strcmp0(plain->output, adapted->output) == 0;
    if (!gained || !keeps_files || !has_all(adapted->words, flags->compile) ||
        !has_all(adapted->words, flags->link) || !has_all(adapted->words, flags->libraries))
        return false;
    for (guint i = 0; i < gained->len; i++) {
        char *word = gained->pdata[i];
        if (!has(flags->compile, word) && !has(flags->link, word) && !has(flags->libraries, word) &&
            !g_str_equal(word, FLAGS_QUIET_OPTION) &&
            !(spare && g_hash_table_contains(spare, word)))
            return false;
    }
    return true;
}

static GHashTable *spare_words(const Proof *proof, const CompilerCommand *command)
{
    if (!command_links(command))
        return proof->link_options;
    return command_compiles(command) ? NULL : proof->compile_words;
}

// Whether the words differ from those before only in the files of their plain command.
static bool differs_in_files(char *const *before, char *const *words, const CompilerCommand *plain)
{
    for (; *before && *words; before++, words++) {
        if (!g_str_equal(*before, *words) && g_strcmp0(*words, plain->output) != 0 &&
            !g_str_equal(*words, command_input(plain, 0)->path))
            return false;
    }
    return !*before && !*words;
}

static bool call_holds(const Proof *proof, const ProbedCall *call, char *const *adapted,
                       const DefinitionFlags *flags)
{
    g_autoptr(CompilerCommand) result = command_new(proof->plain->compilers, adapted, ".");
    return result &&
           gets_its_words(call->command, result, flags, spare_words(proof, call->command)) &&
           (!command_links(result) || is_in_order(proof->setup, result, flags));
}

// In the middle of a word, as in `sed 's/@CFLAGS@/$(CFLAGS)/'`, the slashes of our flags would
// break the command. At its end, as in the "$(CFLAGS)" of a script that records them, they do no
// harm.
static bool keeps_words_whole(char *const *plain, char *const *adapted)
{
    g_autofree char *after = NULL;
    for (; *plain; plain++) {
        if (!strstr(*plain, DRY_MARKER))
            continue;
        g_autofree char *before = probe_comparable((char *[]){*plain, NULL});
        after = after ?: probe_comparable(adapted);
        if (!strstr(after, before))
            return false;
    }
    return true;
}

static bool spares_other_commands(const Proof *proof, const Probe *adapted, GError **obstacle)
{
    const GArray *all = proof->plain->all, *commands = proof->plain->probe->commands;
    for (guint i = 0; i < all->len; i++) {
        const ProbedCall *call = &g_array_index(all, ProbedCall, i);
        if (call->command || names_match(MAKE_NAMES, call->seen->words[0]))
            continue;
        ptrdiff_t index = call->seen - &g_array_index(commands, PrintedCommand, 0);
        if (!keeps_words_whole(call->seen->words,
                               g_array_index(adapted->commands, PrintedCommand, index).words))
            return probed_call_obstructs(call, "reads the flags", obstacle);
    }
    return true;
}

bool proof_holds(const Proof *proof, const Probe *adapted, const ProbedCall **failed,
                 GError **obstacle)
{
    const GArray *commands = proof->plain->probe->commands;
    if (!adapted->run.succeeded || adapted->commands->len != commands->len)
        return error_set(obstacle, "appended flags change what make does");
    const Additions *additions = NULL;
    char **previous = NULL;
    for (guint i = 0; i < proof->plain->calls->len; i++) {
        const ProbedCall *call = proof->plain->calls->pdata[i];
        ptrdiff_t index = call->seen - &g_array_index(commands, PrintedCommand, 0);
        char **words = g_array_index(adapted->commands, PrintedCommand, index).words;
        const Additions *own = g_hash_table_lookup(proof->additions, call);
        if (!own && previous && differs_in_files(previous, words, call->command))
            continue;
        additions = own ?: additions;
        previous = words;
        g_assert(additions);
        if (!call_holds(proof, call, words, additions->flags)) {
            *failed = call;
            return probed_call_obstructs(call, "would not get the flags that it needs", obstacle);
        }
    }
    return spares_other_commands(proof, adapted, obstacle);
}

void proof_free(Proof *proof)
{
    g_hash_table_unref(proof->compile_words);
    g_hash_table_unref(proof->link_options);
    g_hash_table_unref(proof->additions);
    g_clear_error(&proof->obstacle);
    g_free(proof);
}
