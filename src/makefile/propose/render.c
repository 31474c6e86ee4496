#include "makefile/propose/render.h"

#include <string.h>

#include "common/error.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

#define COMMAND "prof-adapt"
#define OPTIONS "# Made with: " COMMAND " "

static void add_each(GPtrArray *words, const char *option, char *const *values)
{
    for (; values && *values; values++)
        words_add_printf(words, "%s=%s", option, *values);
}

GStrv render_options(const SetupOptions *options)
{
    GPtrArray *words = words_new();
    if (options->profiler && !g_str_equal(options->profiler, PROFILER_BUILTIN))
        words_add(words, "-p", options->profiler, NULL);
    add_each(words, "--profiler-dir", (char *[]){options->profiler_dir, NULL});
    add_each(words, "--include", options->include);
    add_each(words, "--exclude", options->exclude);
    if (options->loops || options->counts)
        words_add(words, options->counts ? "--counts" : "--loops", NULL);
    if (options->embed)
        words_add(words, "--embed", NULL);
    return words_end(words);
}

bool render_read_options(const char *content, SetupOptions *options, GError **error)
{
    const char *start = strstr(content, OPTIONS);
    if (!start)
        return true;
    start += strlen(OPTIONS) - strlen(COMMAND " ");
    g_autofree char *line = g_strndup(start, strcspn(start, "\n"));
    g_auto(GStrv) words = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    setup_options_add(options, context);
    return g_shell_parse_argv(line, NULL, &words, error) &&
           g_option_context_parse_strv(context, &words, error);
}

static bool append_quoted(GString *text, char *const *words, GError **error)
{
    for (; *words; words++) {
        g_autofree char *quoted = block_quote(*words, error);
        if (!quoted)
            return false;
        g_string_append_printf(text, " %s", quoted);
    }
    return true;
}

// Empty if PATH finds this very command, so that the block holds no path of one machine.
static char *path_setting(const char *separator, GError **error)
{
    g_autofree char *self = paths_command(COMMAND);
    g_autofree char *found = g_find_program_in_path(COMMAND);
    if (found && makefile_is_same(found, self))
        return g_strdup("");
    g_autofree char *folder = g_path_get_dirname(self);
    g_autofree char *quoted = block_quote(folder, error);
    return quoted ? g_strdup_printf("PATH=%s:\"$$PATH\"%s", quoted, separator) : NULL;
}

// The call of prof-adapt as Makefile text.
static char *render_call(const SetupOptions *options, GError **error)
{
    g_autofree char *path = path_setting(" ", error);
    if (!path)
        return NULL;
    g_auto(GStrv) words = render_options(options);
    g_autoptr(GString) call = g_string_append(g_string_new(path), COMMAND);
    return append_quoted(call, words, error) ? g_strdup(call->str) : NULL;
}

// The options, for later reading, and then `lines` for a make without PROFWRAP=0.
static char *render_body(const SetupOptions *options, const char *lines, GError **error)
{
    g_autofree char *path = lines ? path_setting("; ", error) : NULL;
    if (!path)
        return NULL;
    g_autofree char *switched =
        *lines ? block_template("make/switch.mk", error, "PATH", path, "BODY", lines, NULL)
               : g_strdup("");
    g_auto(GStrv) words = render_options(options);
    g_autofree char *joined = shell_join(words);
    return switched && *words ? g_strconcat(OPTIONS, joined, "\n", switched, NULL)
                              : g_steal_pointer(&switched);
}

// `values` has what each of the plan's appends adds. An `override` would silence each setting that
// the user later adds below the block, so it is used only where += has had no effect.
static char *fill_flags_template(const FilePlan *plan, const char *definitions, char *const *values,
                                 GError **error)
{
    g_autoptr(GString) appends = g_string_new(NULL);
    g_autoptr(GString) overrides = g_string_new(NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < plan->appends->len; i++) {
        const char *variable = plan_append(plan, i)->variable;
        if (!g_hash_table_add(done, (char *)variable))
            continue;
        gsize start = appends->len;
        g_string_append_printf(appends, "%s +=", variable);
        for (guint j = i; j < plan->appends->len; j++)
            g_string_append(appends, plan_append(plan, j)->variable == variable ? values[j] : "");
        g_string_append_c(appends, '\n');
        g_string_append_printf(overrides, "ifneq ($(origin %s),file)\noverride %sendif\n", variable,
                               appends->str + start);
    }
    return block_template("make/flags.mk", error, "OVERRIDES", overrides->str, "APPENDS",
                          appends->str, "DEFINITIONS", definitions, NULL);
}

char *render_flags(const SetupOptions *options, const FilePlan *plan, GError **error)
{
    g_autofree char *call = render_call(options, error);
    if (!call || !plan->appends->len)
        return call ? render_body(options, "", error) : NULL;
    g_autoptr(GString) questions = g_string_new(NULL);
    g_autoptr(GPtrArray) values = words_new();
    // Inside $(shell), a user's parenthesis or # would be make's.
    bool is_short = g_str_equal(call, COMMAND);
    if (!is_short)
        g_string_append_printf(questions, "PROFWRAP_ADAPT := %s\n", call);
    for (guint i = 0, of_kind = 0; i < plan->appends->len; i++) {
        const Append *append = plan_append(plan, i);
        const FlagKindInfo *info = &flag_kinds[append->kind];
        of_kind = i && plan_append(plan, i - 1)->kind == append->kind ? of_kind + 1 : 1;
        g_autofree char *name = of_kind > 1
                                    ? g_strdup_printf("PROFWRAP_%s_%u", info->variable, of_kind)
                                    : g_strconcat("PROFWRAP_", info->variable, NULL);
        g_string_append_printf(questions, "%s := $(shell %s --print-flags=%s -- %s)\n", name,
                               is_short ? call : "$(PROFWRAP_ADAPT)",
                               append->strays ? FLAGS_QUIET_LINK : info->name, append->query);
        words_add_printf(values, " $(%s)", name);
    }
    g_autofree char *lines =
        fill_flags_template(plan, questions->str, (char **)values->pdata, error);
    return render_body(options, lines, error);
}

char *render_hook(const SetupOptions *options, bool bourne, GError **error)
{
    g_autofree char *call = render_call(options, error);
    const char *name = bourne ? "make/hook.mk" : "make/hook-other-shell.mk";
    g_autofree char *hook = call ? block_template(name, error, "ADAPT", call, NULL) : NULL;
    return render_body(options, hook, error);
}
