#include "makefile/adapt.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "build/outdate.h"
#include "common/cli.h"
#include "common/files.h"
#include "makefile/apply/save.h"
#include "makefile/apply/transaction.h"
#include "makefile/propose/render.h"
#include "makefile/read/block.h"
#include "makefile/read/shell.h"

static char *undo_command(const Project *project, const char *start_folder)
{
    g_autofree char *path = g_canonicalize_filename(project->makefile, project->folder);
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

bool adapt_keep_block(Adaptation *adaptation, bool *kept, GError **error)
{
    AdaptOptions *options = adaptation->options;
    g_autofree char *content = block_read(adaptation->project->makefile);
    g_auto(GStrv) chosen = render_options(&options->setup);
    *kept = content && !*chosen && !options->setup.profiler && !options->intercept;
    return !*kept || (render_read_options(content, &options->setup, error) &&
                      (adaptation->setup = setup_new(&options->setup, error)));
}

Proposal *adapt_propose(Adaptation *adaptation, GError **error)
{
    if (!adaptation->setup && !(adaptation->setup = setup_new(&adaptation->options->setup, error)))
        return NULL;
    adaptation->setup->home = adaptation->project->folder;
    Proposal *proposal =
        propose(adaptation->project, adaptation->setup, adaptation->options, error);
    if (proposal && !proposal->changes->len)
        cli_say("%s is already adapted for %s", adaptation->project->makefile,
                adaptation->setup->profiler->title);
    for (guint i = 0; proposal && proposal->changes->len && i < proposal->reasons->len; i++)
        cli_say("%s", (char *)proposal->reasons->pdata[i]);
    return proposal;
}

static bool outdate(const Adaptation *adaptation, bool hides_work, GError **error)
{
    g_autoptr(GPtrArray) targets = probe_targets(adaptation->project->make);
    return outdate_for_edit(adaptation->setup, targets, hides_work, error);
}

bool adapt_apply(Adaptation *adaptation, const Proposal *proposal, GError **error)
{
    return save_changes(adaptation->project, proposal->changes, error) &&
           outdate(adaptation, proposal->hides_work, error);
}

bool adapt_revert(Adaptation *adaptation, GError **error)
{
    g_autoptr(GPtrArray) changes = changes_new();
    if (!changes_remove_blocks(changes, adaptation->project, NULL, error))
        return false;
    if (!changes->len) {
        cli_say("%s is not adapted", adaptation->project->makefile);
        return true;
    }
    // In this order, a kill cannot leave a plain Makefile whose instrumented files look new.
    return outdate(adaptation, false, error) && save_changes(adaptation->project, changes, error);
}

BuildResult *adapt_rebuild(Adaptation *adaptation, const char *command, GError **error)
{
    char *shell[] = {"/bin/sh", "-c", (char *)command, NULL};
    Build build = {*command ? shell : adaptation->project->make, adaptation->setup,
                   INTERCEPT_NOTHING};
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
