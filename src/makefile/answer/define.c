#include "makefile/answer/define.h"

#include <string.h>

#include "build/environment.h"
#include "build/launcher.h"
#include "common/cli.h"
#include "common/error.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/answer/flags.h"
#include "makefile/answer/switch.h"

// Exported by the first block that a build reads, so that sub-makes do not repeat its work.
#define SEEN_VARIABLE "PROFWRAP_BLOCK_SEEN"
#define SEPARATOR "--profwrap-wish"

// The arguments of --evaluate are these, and then for each wish: SEPARATOR, the variable, its
// origin, what it wants, and the words of a compiler command.
enum { SWITCH, MAKEFILE, GOALS, OVERRIDES, SEARCH_PATH, FACTS };
enum { WISH_VARIABLE, WISH_ORIGIN, WISH_WHAT, WISH_COMMAND };

// Adds `$(eval START VALUE)`. The shell's printf brings in what make would take for its own syntax.
static void add_assignment(GString *text, const char *start, const char *value)
{
    bool is_plain = !strpbrk(value, "#$()\\");
    g_string_append_printf(text, "$(eval %s %s", start, is_plain ? value : "$$(shell printf '");
    for (const char *at = value; !is_plain && *at; at++)
        g_string_append_printf(text, "\\%03o", (guchar)*at);
    g_string_append(text, is_plain ? ")" : "'))");
}

static bool add_wish(GString *text, const char *wish, GError **error)
{
    g_auto(GStrv) parts = g_strsplit_set(wish, "=:,", -1);
    if (!g_regex_match_simple("^[\\w.+-]+=[\\w+-]+(:[\\w.+/,-]+)?$", wish, G_REGEX_RAW, 0))
        return error_set(error, "--define cannot read %s; run prof-adapt --apply", wish);
    g_string_append_printf(text, " " SEPARATOR " %s '$(origin %s)' %s", parts[0], parts[0],
                           parts[1]);
    if (parts[2])
        g_string_append_printf(text, " $(or $(%s),%s)", parts[2], parts[2]);
    for (char **name = parts[2] ? parts + 3 : NULL; name && *name; name++)
        g_string_append_printf(text, " $(%s)", *name);
    return true;
}

char *define_question(const SetupOptions *options, bool opt_in, char *const *wishes, GError **error)
{
    static const char *const facts[FACTS] = {
        [SWITCH] = "$(PROFWRAP)",    [MAKEFILE] = "$(firstword $(MAKEFILE_LIST))",
        [GOALS] = "$(MAKECMDGOALS)", [OVERRIDES] = "$(MAKEOVERRIDES)",
        [SEARCH_PATH] = "$(PATH)",
    };
    g_autofree char *self = paths_command("prof-adapt");
    g_autofree char *quoted = shell_word(self);
    g_autofree char *words = launcher_encode_options(options);
    g_autoptr(GString) text = g_string_new(NULL);
    add_assignment(text, "PROFWRAP_ADAPT :=", quoted);
    g_string_append_printf(text, "$(eval $(shell $(PROFWRAP_ADAPT) --evaluate%s%s --",
                           opt_in ? " --opt-in" : "", words);
    for (int i = 0; i < FACTS; i++)
        g_string_append_printf(text, " '$(subst ','\\'',%s)'", facts[i]);
    for (; *wishes; wishes++) {
        if (!add_wish(text, *wishes, error))
            return NULL;
    }
    return g_strconcat(
        text->str, " || echo '$$(error prof-adapt failed; PROFWRAP=0 builds without it)'))", NULL);
}

static bool read_switch(const char *value, bool opt_in, bool *on, GError **error)
{
    static const char *const ons[] = {"1", "yes", "on", "true", NULL};
    static const char *const offs[] = {"0", "no", "off", "false", NULL};
    g_autofree char *word = g_strstrip(g_strdup(value));
    *on = *word ? g_strv_contains(ons, word) : !opt_in;
    return *on || !*word || g_strv_contains(offs, word) ||
           error_set(
               error,
               "PROFWRAP=%s is not understood; use 1, yes, on or true, or 0, no, off or false",
               word);
}

// The command of the make that is asking. Its variables go into the environment.
static GStrv asking_make(char *const *facts)
{
    g_setenv("MAKEFLAGS", facts[OVERRIDES], true);
    g_auto(GStrv) goals = g_strsplit(facts[GOALS], " ", -1);
    GPtrArray *words = words_new();
    words_add(words, "make", "-f", facts[MAKEFILE], NULL);
    words_add_all(words, goals);
    return words_end(words);
}

static bool is_first_block(void)
{
    return !g_getenv(SEEN_VARIABLE) && !g_getenv("MAKE_RESTARTS");
}

static bool follow_switch(const Setup *setup, bool opt_in, char *const *facts, GError **error)
{
    g_auto(GStrv) make = asking_make(facts);
    bool installs = strstr(facts[GOALS], "install") && is_first_block() && !switch_is_overruled() &&
                    g_regex_match_simple("(?<!un)install", facts[GOALS], G_REGEX_RAW, 0);
    if (installs && setup)
        cli_say("this installs an instrumented build; for a plain one, give make PROFWRAP=0");
    else if (installs && switch_leaves_programs(make))
        cli_say("this installs an instrumented build, since it rebuilds nothing; first run make "
                "PROFWRAP=0");
    return setup && opt_in ? switch_on_with_stamp(setup, is_first_block() ? make : NULL, error)
                           : switch_to(setup, error);
}

// Make ignores the block's own assignment to such a variable. An override in the block would
// instead silence the settings that a user adds below it.
static bool needs_override(char *const *wish)
{
    return strstr(wish[WISH_ORIGIN], "command") || strstr(wish[WISH_ORIGIN], "override");
}

static bool add_flags(GString *text, Setup *setup, char *const *wish, GError **error)
{
    g_autofree char *flags = answer_flags(setup, wish[WISH_WHAT], wish + WISH_COMMAND, error);
    if (!flags)
        return false;
    add_assignment(text, "PROFWRAP_ANSWER :=", flags);
    g_string_append_printf(text, "$(eval PROFWRAP_%1$s := $$(PROFWRAP_%1$s) $$(PROFWRAP_ANSWER))",
                           wish[WISH_VARIABLE]);
    return true;
}

static bool add_hook(GString *text, const Setup *setup, char *const *wish, GError **error)
{
    g_autofree char *hook = answer_hook(setup, error);
    if (!hook)
        return false;
    bool is_shell = g_str_equal(wish[WISH_VARIABLE], "SHELL");
    add_assignment(text, is_shell ? "PROFWRAP_HOOK := /bin/sh" : "PROFWRAP_HOOK :=", hook);
    if (!is_shell)
        g_string_append(text, "$(eval PROFWRAP_SHELLFLAGS := $$(.SHELLFLAGS))$(eval override "
                              ".SHELLFLAGS = $$(PROFWRAP_HOOK) $$(SHELL) $$(PROFWRAP_SHELLFLAGS))");
    return true;
}

static bool grant(GString *text, Setup *setup, const SetupOptions *options, char *const *wish,
                  bool is_last_of_variable, GError **error)
{
    const char *variable = wish[WISH_VARIABLE];
    if (g_str_equal(wish[WISH_WHAT], DEFINE_HOOK))
        return add_hook(text, setup, wish, error);
    if (g_str_equal(wish[WISH_WHAT], DEFINE_PREFIX)) {
        g_autofree char *prefix = answer_prefix(options, answer_is_on_path("prof-wrap"));
        add_assignment(text, "PROFWRAP_PREFIX :=", prefix);
        if (needs_override(wish))
            g_string_append_printf(text, "$(eval override %1$s := $$(PROFWRAP_PREFIX) $$(%1$s))",
                                   variable);
        return true;
    }
    if (!add_flags(text, setup, wish, error))
        return false;
    if (needs_override(wish) && is_last_of_variable)
        g_string_append_printf(text, "$(eval override %1$s += $$(PROFWRAP_%1$s))", variable);
    return true;
}

// Annotated sources need their headers in a plain build too.
static void add_plain_headers(GString *text)
{
    g_auto(GStrv) settings = environment_add_headers(g_new0(char *, 1));
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_autofree char *start = g_strconcat("export ", parts[0], " :=", NULL);
        add_assignment(text, start, parts[1]);
    }
}

// An array of word vectors.
static GPtrArray *split_wishes(char *const *words)
{
    GPtrArray *wishes = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    while (*words) {
        GPtrArray *wish = words_new();
        for (words++; *words && !g_str_equal(*words, SEPARATOR); words++)
            words_add(wish, *words, NULL);
        if (wish->len >= WISH_COMMAND)
            g_ptr_array_add(wishes, words_end(wish));
        else
            g_ptr_array_unref(wish);
    }
    return wishes;
}

static const char *variable_of(const GPtrArray *wishes, guint index)
{
    return index < wishes->len ? ((char **)wishes->pdata[index])[WISH_VARIABLE] : "";
}

char *define_answer(const SetupOptions *options, bool opt_in, char *const *arguments,
                    GError **error)
{
    bool on = false;
    if (g_strv_length((GStrv)arguments) < FACTS) {
        error_set(error, "--evaluate is for the answer to --define");
        return NULL;
    }
    if (!read_switch(arguments[SWITCH], opt_in, &on, error))
        return NULL;
    on &= !switch_is_overruled();
    g_autoptr(Setup) setup = on ? setup_new(options, error) : NULL;
    if ((on && !setup) || !follow_switch(setup, opt_in, arguments, error))
        return NULL;
    // Recipes find the compiler and the prefix in the Makefile's PATH, which $(shell) may lack.
    if (*arguments[SEARCH_PATH])
        g_setenv("PATH", arguments[SEARCH_PATH], true);
    g_autoptr(GString) text = g_string_new("$(eval export " SEEN_VARIABLE " := 1)");
    g_autoptr(GPtrArray) wishes = split_wishes(arguments + FACTS);
    // An outer make that exports all its variables has set ours too.
    g_string_append(text, "$(eval PROFWRAP_PREFIX :=)$(eval PROFWRAP_HOOK :=)");
    for (guint i = 0; i < wishes->len; i++)
        g_string_append_printf(text, "$(eval PROFWRAP_%s :=)", variable_of(wishes, i));
    if (!on && !switch_is_overruled())
        add_plain_headers(text);
    for (guint i = 0; on && i < wishes->len; i++) {
        bool is_last = !g_str_equal(variable_of(wishes, i), variable_of(wishes, i + 1));
        if (!grant(text, setup, options, wishes->pdata[i], is_last, error))
            return NULL;
    }
    return g_strdup(text->str);
}
