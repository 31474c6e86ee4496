#include "definition/measure.h"

#include "common/words.h"
#include "definition/install.h"
#include "definition/placeholder.h"

static GStrv with_program(char *const *install, const char *program)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *path = g_strconcat(strchr(program, '/') ? "" : "./", program, NULL);
    GStrv values = g_environ_setenv(g_strdupv((char **)install), "program", path, true);
    return g_environ_setenv(values, "name", name, true);
}

// Of a NAME=VALUE only the value may be quoted, or the shell takes it for a command.
static void append_words(GString *command, const char *const *words, char *const *values,
                         bool assignments)
{
    g_autoptr(GPtrArray) expanded = words_new();
    placeholder_expand_words(expanded, words, values);
    for (guint i = 0; i < expanded->len; i++) {
        const char *word = expanded->pdata[i];
        int name_length = assignments ? strcspn(word, "=") + 1 : 0;
        g_autofree char *quoted = shell_word(word + name_length);
        g_string_append_printf(command, "%.*s%s ", name_length, word, quoted);
    }
}

// A preloaded library also loads into the programs that ours starts, which lack our RUNPATH.
static void append_library_path(GString *command, char *const *install)
{
    const char *dependencies = g_environ_getenv((GStrv)install, INSTALL_DEPENDENCIES);
    if (!dependencies || !strstr(command->str, "LD_PRELOAD="))
        return;
    g_autofree char *first = g_strndup(dependencies, strcspn(dependencies, ":"));
    g_autofree char *dir = g_path_get_dirname(first), *quoted = shell_word(dir);
    g_string_append_printf(command, "LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} ",
                           quoted);
}

static MeasureRule merge_rules(const Definition *definition, const DefinitionCommand *link)
{
    MeasureRule all = {0};
    CONFIG_EACH (next, definition->measure) {
        const MeasureRule *rule = *next;
        if (!definition_condition_holds(&rule->condition, link))
            continue;
        all.environment = rule->environment ? rule->environment : all.environment;
        all.launcher = rule->launcher ? rule->launcher : all.launcher;
        all.read = rule->read ? rule->read : all.read;
        all.note = rule->note ? rule->note : all.note;
    }
    return all;
}

MeasureSteps *definition_steps_for(const Definition *definition, char *const *install,
                                   const char *program, const DefinitionCommand *link)
{
    MeasureRule rule = merge_rules(definition, link);
    g_auto(GStrv) values = with_program(install, program);
    GString *run = g_string_new(NULL);
    // Each MPI has its own option for passing variables to the ranks; env works with all.
    if (link->facts & FACT_MPI)
        g_string_append_printf(run, "%s -np 2 %s", link->mpirun ? link->mpirun : "mpirun",
                               rule.environment ? "env " : "");
    append_words(run, rule.environment, values, true);
    append_library_path(run, install);
    append_words(run, rule.launcher, values, false);
    g_autofree char *quoted = shell_word(g_environ_getenv(values, "program"));
    MeasureSteps *steps = g_new(MeasureSteps, 1);
    *steps = (MeasureSteps){
        .run = g_string_free(g_string_append(run, quoted), false),
        .read = rule.read ? placeholder_expand_shell(rule.read, values) : NULL,
        .note = rule.note,
    };
    return steps;
}

void definition_steps_free(MeasureSteps *steps)
{
    g_free(steps->run);
    g_free(steps->read);
    g_free(steps);
}
