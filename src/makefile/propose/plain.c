#include "makefile/propose/plain.h"

#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/words.h"
#include "makefile/propose/changes.h"
#include "makefile/read/shell.h"

enum { MAX_GOALS_TRIED = 24 };

static ProbedBuild *probe_plain(const PlainBuild *plain, char *const *make, GError **error)
{
    g_autofree char *names = compilers_intercepted_names(plain->compilers);
    return probed_build_new(plain->compilers, probe_variables(make, plain->texts, names, error));
}

static Scan *scan_build(const ProbedBuild *build)
{
    return scan_new((char **)build->probe->files->pdata, build->probe->files->len);
}

static bool goal_builds(const PlainBuild *plain, const char *goal)
{
    GPtrArray *words = words_new();
    words_add_all(words, plain->project->make);
    words_add(words, goal, NULL);
    g_auto(GStrv) make = words_end(words);
    g_autoptr(ProbedBuild) build = probe_plain(plain, make, NULL);
    return build && (build->calls_and_tools->len || build->hidden);
}

static bool refuse_idle_goal(const PlainBuild *plain, GError **error)
{
    g_autoptr(GPtrArray) goals = probe_goals(plain->project->make, error);
    if (!goals)
        return false;
    g_autoptr(GString) useful = g_string_new(NULL);
    for (guint i = 0, tried = 0; i < goals->len && tried < MAX_GOALS_TRIED; i++) {
        const char *goal = goals->pdata[i];
        if (strstr(goal, "clean") || strstr(goal, "install"))
            continue;
        tried++;
        if (goal_builds(plain, goal))
            g_string_append_printf(useful, " %s", goal);
    }
    g_autofree char *command = shell_join(plain->project->make);
    if (useful->len)
        return error_set(error, "`%s` builds nothing; after --, name one of the goals that do:%s",
                         command, useful->str);
    return error_set(error, "`%s` builds nothing, and nor does another goal of %s; %s", command,
                     plain->project->makefile,
                     g_file_test("configure", G_FILE_TEST_IS_EXECUTABLE)
                         ? "run ./configure first"
                         : "name another Makefile, or the variables that it needs after --");
}

bool plain_build_check(const PlainBuild *plain, GError **error)
{
    const Probe *probe = plain->build->probe;
    if (plain->build->calls_and_tools->len || plain->build->hidden)
        return true;
    if (probe->run.succeeded)
        return refuse_idle_goal(plain, error);
    g_autofree char *command = shell_join(plain->project->make);
    return error_set(error,
                     "a dry run of `%s` fails. Mend that, or give make what it needs after --; if "
                     "it only fails for want of writing files, add --intercept.\n%s",
                     command, g_strchomp(probe->run.err));
}

// A build that saves its settings in an included file skips work while they stay the same. With
// that file empty, a dry run shows the build of a clean tree.
static void forget_saved_settings(PlainBuild *plain)
{
    const GPtrArray *files = plain->build->probe->files;
    g_autoptr(GPtrArray) emptied = g_ptr_array_new();
    for (guint i = 1; i < files->len; i++) {
        g_autofree char *real = realpath(files->pdata[i], NULL);
        if (!real || !scan_recipes_write(plain->scan, strrchr(real, '/') + 1))
            continue;
        const char *path = g_intern_string(real);
        if (g_hash_table_insert(plain->texts, (char *)path, ""))
            g_ptr_array_add(emptied, (char *)path);
    }
    g_autoptr(ProbedBuild) clean =
        emptied->len ? probe_plain(plain, plain->project->make, NULL) : NULL;
    if (clean && clean->probe->run.succeeded && clean->calls->len > plain->build->calls->len) {
        g_clear_pointer(&plain->scan, scan_free);
        g_clear_pointer(&plain->build, probed_build_free);
        plain->build = g_steal_pointer(&clean);
        plain->scan = scan_build(plain->build);
        return;
    }
    for (guint i = 0; i < emptied->len; i++)
        g_hash_table_remove(plain->texts, emptied->pdata[i]);
}

PlainBuild *plain_build_new(const Project *project, const Compilers *compilers, GError **error)
{
    g_autoptr(PlainBuild) plain = g_new(PlainBuild, 1);
    *plain = (PlainBuild){project, compilers, .unadapted = changes_new()};
    if (!changes_remove_blocks(plain->unadapted, project, NULL, error))
        return NULL;
    plain->texts = changes_texts(plain->unadapted);
    plain->build = probe_plain(plain, project->make, error);
    if (!plain->build)
        return NULL;
    plain->scan = scan_build(plain->build);
    forget_saved_settings(plain);
    return g_steal_pointer(&plain);
}

void plain_build_free(PlainBuild *plain)
{
    g_clear_pointer(&plain->scan, scan_free);
    g_clear_pointer(&plain->build, probed_build_free);
    g_clear_pointer(&plain->texts, g_hash_table_unref);
    g_ptr_array_unref(plain->unadapted);
    g_free(plain);
}

Probe *plain_build_try(const PlainBuild *plain, const GPtrArray *changes, GError **error)
{
    g_autoptr(GHashTable) texts = changes_texts(changes);
    GHashTableIter next;
    g_hash_table_iter_init(&next, plain->texts);
    for (void *path, *text; g_hash_table_iter_next(&next, &path, &text);) {
        if (!*(char *)text)
            g_hash_table_insert(texts, path, text);
    }
    return probe_changed(plain->project->make, texts, error);
}
