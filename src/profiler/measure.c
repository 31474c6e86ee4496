#include "profiler/measure.h"

#include "profiler/placeholder.h"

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
    g_autoptr(GPtrArray) expanded = g_ptr_array_new_with_free_func(g_free);
    placeholder_expand_words(expanded, words, values);
    for (guint i = 0; i < expanded->len; i++) {
        const char *word = expanded->pdata[i];
        int name_length = assignments ? strcspn(word, "=") + 1 : 0;
        g_autofree char *quoted = shell_word(word + name_length);
        g_string_append_printf(command, "%.*s%s ", name_length, word, quoted);
    }
}

char *profiler_run_command(const profiler *definition, char *const *install, const char *program,
                           bool mpi)
{
    const struct measure_recipe *measure = &definition->measure;
    g_auto(GStrv) values = with_program(install, program);
    GString *command = g_string_new(NULL);
    // Each MPI has its own option for passing variables to the ranks; env works with all.
    if (mpi)
        g_string_append_printf(command, "mpirun -np 2 %s", measure->environment ? "env " : "");
    append_words(command, measure->environment, values, true);
    append_words(command, measure->launcher, values, false);
    g_autofree char *quoted = shell_word(g_environ_getenv(values, "program"));
    return g_string_free(g_string_append(command, quoted), false);
}

char *profiler_read_command(const profiler *definition, char *const *install, const char *program)
{
    g_auto(GStrv) values = with_program(install, program);
    return placeholder_expand_shell(definition->measure.read, values);
}
