#include "definition/install.h"

#include "common/error.h"
#include "common/words.h"
#include "definition/catalogue.h"
#include "definition/placeholder.h"
#include "definition/search.h"

// The install's own copy if it has one, else a name that PATH finds, else the usual name.
static char *find_reader(const char *const *names, const char *prefix)
{
    CONFIG_EACH (name, names) {
        g_autofree char *own = prefix ? g_build_filename(prefix, "bin", *name, NULL) : NULL;
        g_autofree char *on_path = g_find_program_in_path(*name);
        if (own && g_file_test(own, G_FILE_TEST_IS_EXECUTABLE) && g_strcmp0(own, on_path) != 0)
            return g_steal_pointer(&own);
        if (on_path)
            return g_strdup(*name);
    }
    return g_strdup(names[0]);
}

static bool run_queries(const Definition *definition, GStrv *values, GError **error)
{
    CONFIG_EACH (next, definition->install.queries) {
        const InstallQuery *query = *next;
        g_autoptr(GPtrArray) argv = words_new();
        placeholder_expand_words(argv, query->command, *values);
        if (!argv->len)
            return error_set(error, "%s: the query \"%s\" has no command", definition->path,
                             query->name);
        g_ptr_array_add(argv, NULL);
        g_autofree char *answer = search_ask((char **)argv->pdata, query->fallback ? NULL : error);
        if (!answer && !query->fallback) {
            g_prefix_error(error, "this install of %s does not work: ", definition->title);
            return false;
        }
        *values = g_environ_setenv(*values, query->name, answer ? answer : query->fallback, true);
    }
    return true;
}

static GStrv locate(const Definition *definition, const char *dir, GError **error)
{
    if (!definition_needs_install(definition))
        return words_end(words_new());
    g_autoptr(GString) places = g_string_new(NULL);
    g_auto(GStrv) values = search_install(definition, dir, places);
    const char *prefix = values ? g_environ_getenv(values, "prefix") : NULL;
    if (!values)
        error_set(error, "%s was not found. Looked in:%s\nName its folder with --profiler-dir%s%s",
                  definition->title, places->str, definition->get ? ", or get it: " : "",
                  definition->get ? definition->get : "");
    else if (strpbrk(prefix, ",:\n"))
        error_set(error,
                  "%s: the linker cannot take a folder whose name has a comma, colon or newline; "
                  "give --profiler-dir a symbolic link to it",
                  prefix);
    else
        return g_steal_pointer(&values);
    return NULL;
}

GStrv definition_find_install(const Definition *definition, const char *dir, GError **error)
{
    if (!definition->build) {
        error_set(error, "%s is only recognised, by prof-check; it cannot instrument a build",
                  definition->title);
        return NULL;
    }
    g_auto(GStrv) values = locate(definition, dir, error);
    if (!values)
        return NULL;
    const char **readers = definition->install.readers;
    if (readers && *readers) {
        g_autofree char *reader = find_reader(readers, g_environ_getenv(values, "prefix"));
        values = g_environ_setenv(values, "reader", reader, true);
    }
    return run_queries(definition, &values, error) ? g_steal_pointer(&values) : NULL;
}

static void describe(GString *text, const Definition *definition)
{
    g_string_append_printf(text, "%-11s %s%s%s\n%12s", definition->name, definition->title,
                           definition->summary ? ": " : "",
                           definition->summary ? definition->summary : "", "");
    g_auto(GStrv) values = locate(definition, NULL, NULL);
    if (!definition_needs_install(definition))
        g_string_append(text, "needs no install\n");
    else if (values)
        g_string_append_printf(text, "installed in %s\n", g_environ_getenv(values, "prefix"));
    else
        g_string_append_printf(text, "not found%s%s\n", definition->get ? "; get it: " : "",
                               definition->get ? definition->get : "");
}

char *definition_list(GError **error)
{
    g_autoptr(GPtrArray) all = definition_load_all(error);
    if (!all)
        return NULL;
    GString *text = g_string_new(NULL);
    g_autoptr(GString) others = g_string_new(NULL);
    for (guint i = 0; i < all->len; i++) {
        const Definition *definition = all->pdata[i];
        if (definition->build)
            describe(text, definition);
        else
            g_string_append_printf(others, " %s", definition->name);
    }
    if (others->len)
        g_string_append_printf(text, "\nOnly recognised, by prof-check:\n %s\n", others->str);
    return g_string_free(text, false);
}
