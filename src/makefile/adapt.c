#include "makefile/adapt.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "build/outdate.h"
#include "build/rules.h"
#include "build/stale.h"
#include "common/cli.h"
#include "common/error.h"
#include "common/files.h"
#include "common/words.h"
#include "makefile/answer/switch.h"
#include "makefile/apply/configure.h"
#include "makefile/apply/save.h"
#include "makefile/apply/transaction.h"
#include "makefile/probe/probe.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/scan.h"
#include "makefile/read/shell.h"

static char *undo_command(const Project *project, const char *start_folder)
{
    g_autofree char *path =
        project->makefile || !generator_has_configured(project->generator)
            ? g_canonicalize_filename(project->makefile ?: project->generator->source,
                                      project->folder)
            : g_strdup(project->folder);
    return shell_join((char *[]){"prof-adapt", "--revert",
                                 (char *)files_below(path, start_folder) ?: path, NULL});
}

static void do_nothing(G_GNUC_UNUSED int number)
{
}

Adaptation *adapt_open(Project *project, AdaptOptions *options, GError **error)
{
    // A file size limit is then an ordinary error. The build would inherit SIG_IGN.
    signal(SIGXFSZ, do_nothing);
    g_autoptr(Adaptation) adaptation = g_new0(Adaptation, 1);
    adaptation->project = project;
    adaptation->options = options;
    adaptation->start_folder = realpath(".", NULL) ?: g_strdup("/");
    adaptation->undo = undo_command(project, adaptation->start_folder);
    g_autofree char *profiler_dir = options->setup.profiler_dir;
    options->setup.profiler_dir = profiler_dir ? g_canonicalize_filename(profiler_dir, NULL) : NULL;
    if (!project_enter(project, error) || !transaction_begin(project->folder, error))
        return NULL;
    return g_steal_pointer(&adaptation);
}

void adapt_close(Adaptation *adaptation)
{
    project_free(adaptation->project);
    g_clear_pointer(&adaptation->setup, setup_free);
    g_free(adaptation->start_folder);
    g_free(adaptation->undo);
    g_free(adaptation);
}

static bool read_block(const Project *project, BlockParts *parts)
{
    g_autofree char *top =
        project->makefile ? g_canonicalize_filename(project->makefile, project->folder) : NULL;
    g_auto(GStrv) included = top ? scan_included_blocks(top, project->folder) : g_new0(char *, 1);
    const char *names[] = {project_file(project), project->makefile, included[0]};
    for (size_t i = 0; i < G_N_ELEMENTS(names) && names[i] && !parts->content; i++) {
        g_autofree char *path = g_canonicalize_filename(names[i], project->folder);
        g_autofree char *text = makefile_load(path, NULL);
        block_parts_clear(parts);
        if (text)
            block_remove(text, path, parts, NULL);
    }
    return parts->content;
}

bool adapt_read_options(const Project *project, AdaptOptions *options, bool *found, GError **error)
{
    g_auto(BlockParts) parts = {0};
    *found = read_block(project, &parts);
    return !*found || options_read(parts.content, options, error);
}

static bool make_setup(Adaptation *adaptation, GError **error)
{
    AdaptOptions *options = adaptation->options;
    if (options->force || options->intercept)
        project_ignore_generator(adaptation->project);
    if (!adaptation->setup && !(adaptation->setup = setup_new(&options->setup, error)))
        return false;
    options_remember_install(options, adaptation->setup);
    return true;
}

bool adapt_keep_block(Adaptation *adaptation, bool *kept, GError **error)
{
    *kept = false;
    return options_are_chosen(adaptation->options) ||
           (adapt_read_options(adaptation->project, adaptation->options, kept, error) &&
            (!*kept || make_setup(adaptation, error)));
}

// What a new block inherits. One that only brings an old block up to date takes all its options.
static bool inherit_options(Adaptation *adaptation, GError **error)
{
    AdaptOptions *options = adaptation->options;
    g_auto(BlockParts) parts = {0};
    if (adaptation->setup || !read_block(adaptation->project, &parts))
        return true;
    if (parts.is_outdated && !options_are_chosen(options))
        return options_read(parts.content, options, error);
    static AdaptOptions recorded;
    if (!options_read(parts.content, &recorded, error))
        return false;
    options->intercept |= recorded.intercept;
    if (g_strcmp0(options->setup.profiler, recorded.setup.profiler) == 0)
        options->setup.found_in = g_steal_pointer(&recorded.setup.found_in);
    return true;
}

Proposal *adapt_propose(Adaptation *adaptation, GError **error)
{
    if (!inherit_options(adaptation, error) || !make_setup(adaptation, error))
        return NULL;
    adaptation->setup->home = adaptation->project->folder;
    Proposal *proposal =
        propose(adaptation->project, adaptation->setup, adaptation->options, error);
    if (proposal && !proposal->changes->len)
        cli_say("%s is already adapted for %s", project_file(adaptation->project),
                adaptation->setup->profiler->title);
    for (guint i = 0; proposal && (proposal->changes->len || proposal->lacks_compiler) &&
                      i < proposal->reasons->len;
         i++)
        cli_say("%s", (char *)proposal->reasons->pdata[i]);
    return proposal;
}

// An old time does not have make run a rule with no prerequisites; only a missing target does.
// `targets` have rules with prerequisites too, as in a sub-make that `recipe` starts.
static void remove_if_instrumented(const char *path, const char *recipe, GPtrArray *targets,
                                   const char *folder)
{
    if (!*recipe || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return;
    g_auto(Product) product = product_read(path);
    if (!product_is_ours(&product))
        return;
    const char *name = files_below(path, folder) ?: path;
    g_autofree char *base = g_regex_escape_string(strrchr(path, '/') + 1, -1);
    g_autofree char *as_output = g_strdup_printf("\\s-o\\s*(\\S*/)?%s\\s", base);
    bool makes_it = g_regex_match_simple(as_output, recipe, G_REGEX_RAW, 0) ||
                    (strstr(recipe, "make") &&
                     g_ptr_array_find_with_equal_func(targets, path, g_str_equal, NULL));
    if (makes_it && recipe_only_builds(recipe) && unlink(path) == 0)
        cli_say("deleted %s, which was instrumented, since its rule has no prerequisites", name);
    else
        cli_say("%s may stay instrumented until you delete it, since its rule has no prerequisites",
                name);
}

static bool outdate_for_revert(const Project *project, GError **error)
{
    g_autoptr(GHashTable) others = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) targets =
        project->generator ? words_new() : probe_targets(project->make, others);
    if (!outdate_for_edit(NULL, targets, false, error))
        return false;
    GHashTableIter next;
    g_hash_table_iter_init(&next, others);
    for (void *path, *recipe; g_hash_table_iter_next(&next, &path, &recipe);)
        remove_if_instrumented(path, recipe, targets, project->folder);
    return true;
}

// `setup` is NULL if the next make is to build plainly.
static bool outdate(const Project *project, const Setup *setup, bool hides_work, GError **error)
{
    g_autoptr(GPtrArray) targets = probe_targets(project->make, NULL);
    return outdate_for_edit(setup, targets, hides_work, error);
}

static bool turn_on(const Adaptation *adaptation, GError **error)
{
    const BuildGenerator *generator = adaptation->project->generator;
    if (!generator_is_installed(generator)) {
        cli_say("Autoconf or Automake is missing, so configure does not get its new option");
        return true;
    }
    if (configure_turn_on(generator, error))
        return true;
    g_prefix_error(error, "the edit is saved (to undo it: %s), but ", adaptation->undo);
    return false;
}

bool adapt_apply(Adaptation *adaptation, const Proposal *proposal, GError **error)
{
    const Project *project = adaptation->project;
    bool opt_in = adaptation->options->opt_in;
    if (!save_changes(project, proposal->changes, error))
        return false;
    if (!project->generator)
        return outdate(project, opt_in ? NULL : adaptation->setup, proposal->hides_work, error);
    bool is_due = configure_is_on(project->generator)
                      ? proposal->changes->len
                      : !opt_in && generator_has_configured(project->generator);
    return !is_due || turn_on(adaptation, error);
}

bool adapt_revert(Adaptation *adaptation, GError **error)
{
    const Project *project = adaptation->project;
    const BuildGenerator *generator = project->generator;
    g_autoptr(GPtrArray) changes = changes_new();
    if ((generator && !changes_set_block(changes, generator->source, NULL, error)) ||
        !changes_remove_blocks(changes, project, NULL, error))
        return false;
    if (!changes->len) {
        cli_say("%s is not adapted", project_file(project));
        return true;
    }
    if (generator && generator_has_configured(generator) && chdir(generator->tree) != 0)
        return error_set_errno(error, "cannot enter %s", generator->tree);
    // In this order, a kill cannot leave a plain Makefile whose instrumented files look new.
    if (!outdate_for_revert(project, error))
        return false;
    switch_remove_stamps();
    return project_enter(project, error) && save_changes(project, changes, error) &&
           (!generator || configure_forget(generator, error));
}

// Turns the block on for a rebuild. Without the tools for that, prof-wrap's way must do.
static bool prepare_rebuild(const Adaptation *adaptation, Build *build, GError **error)
{
    const BuildGenerator *generator = adaptation->project->generator;
    if (!adaptation->setup)
        return true;
    if (adaptation->options->opt_in)
        g_setenv("PROFWRAP", "1", true);
    g_autofree char *block = generator ? block_read(generator->source) : NULL;
    if (!block || configure_is_on(generator))
        return true;
    if (generator_is_installed(generator))
        return turn_on(adaptation, error);
    build->interception = INTERCEPT_PRELOAD;
    return true;
}

BuildResult *adapt_rebuild(Adaptation *adaptation, const char *command, GError **error)
{
    char *shell[] = {"/bin/sh", "-c", (char *)command, NULL};
    Build build = {*command ? shell : adaptation->project->make, adaptation->setup,
                   INTERCEPT_NOTHING};
    if (!prepare_rebuild(adaptation, &build, error))
        return NULL;
    fflush(stdout);
    BuildResult *result = build_run(&build, error);
    if (!result)
        return NULL;
    if (!g_str_equal(adaptation->start_folder, adaptation->project->folder))
        cli_say("in %s:", adaptation->project->folder);
    for (guint i = 0; i < result->summary->len; i++)
        cli_say("%s", (char *)result->summary->pdata[i]);
    if (!result->succeeded && adaptation->setup)
        cli_say("the rebuild failed; to undo the edit: %s", adaptation->undo);
    return result;
}
