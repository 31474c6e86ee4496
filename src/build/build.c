#include "build/build.h"

#include <sys/wait.h>

#include "build/backdate.h"
#include "build/environment.h"
#include "build/goals.h"
#include "build/outcome.h"
#include "build/process.h"
#include "build/session.h"
#include "build/summary.h"
#include "build/variables.h"
#include "common/cli.h"
#include "common/paths.h"
#include "common/words.h"
#include "compiler/command.h"
#include "compiler/names.h"

// How one command is run.
typedef enum {
    WAY_IDLE,      // it is meant to build nothing
    WAY_COMPILER,  // it is one compiler or linker call, which goes straight to the driver
    WAY_HOOKED,    // the hook has stale files look old
    WAY_BACKDATED, // they really are made old
} Way;

static bool concerns_tree(Way way)
{
    return way == WAY_HOOKED || way == WAY_BACKDATED;
}

static Way choose_way(const Build *build, const Goals *goals, const Compilers *compilers)
{
    g_autoptr(CompilerCommand) command = command_new(compilers, build->argv, NULL);
    if (command || names_match(compilers->linkers, build->argv[0]))
        return build->setup ? WAY_COMPILER : WAY_IDLE;
    if (goals->idle)
        return WAY_IDLE;
    if (build->interception == INTERCEPT_SHIMS)
        return WAY_BACKDATED;
    g_autofree char *path = g_find_program_in_path(build->argv[0]);
    g_autoptr(Binary) tool = path ? binary_read(path, NULL) : NULL;
    return tool && (tool->is_static || tool->foreign) ? WAY_BACKDATED : WAY_HOOKED;
}

static GStrv choose_settings(const Build *build, Way way, GError **error)
{
    bool intercept = build->setup && build->interception != INTERCEPT_NOTHING;
    if (way == WAY_COMPILER)
        return environment_for_driver(build->setup);
    if (build->interception != INTERCEPT_SHIMS)
        return intercept ? environment_intercepting(build->setup, error)
                         : environment_preloading(error);
    return intercept ? environment_with_shims(build->setup, error) : g_new0(char *, 1);
}

static GStrv make_environment(const Build *build, Way way, GError **error)
{
    g_auto(GStrv) settings = choose_settings(build, way, error);
    if (!settings)
        return NULL;
    // The first two undo what a wrapped build around this one has set.
    char *defaults[] = {WRAP_SETUP "=", WRAP_NAMES "=", WRAP_BUILD "=1"};
    GStrv environment = environment_merge(g_get_environ(), defaults, G_N_ELEMENTS(defaults));
    if (way != WAY_COMPILER)
        environment = g_environ_unsetenv(environment, WRAP_INSIDE);
    if (!build->setup || build->interception != INTERCEPT_NOTHING)
        environment = environment_merge(environment, (char *[]){WRAP_BLOCK_OFF}, 1);
    if (!build->setup)
        environment = environment_add_headers(environment);
    return environment_merge(environment, settings, g_strv_length(settings));
}

static GStrv make_argv(const Build *build, Way way)
{
    GPtrArray *words = words_new();
    if (way == WAY_COMPILER) {
        g_ptr_array_add(words, paths_private("prof-driver"));
        words_add(words, build->argv[0], NULL);
    }
    words_add_all(words, build->argv);
    return words_end(words);
}

static int run_command(Inventory *inventory, const Compilers *compilers, Way way, GError **error)
{
    g_auto(GStrv) argv = make_argv(inventory->build, way);
    g_auto(GStrv) environment = make_environment(inventory->build, way, error);
    if (!environment || (way == WAY_BACKDATED && !inventory_backdate(inventory, error)))
        return -1;
    const char *tools = way == WAY_HOOKED ? compilers->build_tools : "";
    int status = session_run(inventory, argv, environment, tools, error);
    if (way == WAY_BACKDATED)
        backdate_undo(inventory->manifest);
    inventory_refresh(inventory);
    return status;
}

static BuildResult *judge(Inventory *inventory, Way way, int status)
{
    BuildResult *result = g_new(BuildResult, 1);
    *result = (BuildResult){status, status == 0, words_new(), words_new()};
    // An idle command may have run a compiler after all, if only to test it.
    if (way == WAY_IDLE && !inventory_has_products(inventory))
        return result;
    if (result->succeeded)
        outcome_judge(inventory, concerns_tree(way), result);
    else if (inventory->build->setup)
        summary_advice(inventory, result->summary);
    return result;
}

BuildResult *build_run(const Build *build, GError **error)
{
    g_autoptr(Compilers) compilers = compilers_load(error);
    if (!compilers)
        return NULL;
    g_auto(Goals) goals = goals_read(compilers, build->argv);
    Way way = choose_way(build, &goals, compilers);
    g_autoptr(Inventory) inventory = inventory_new(build, goals.folder, way != WAY_COMPILER);
    inventory->by_content = goals.by_content;
    int status = run_command(inventory, compilers, way, error);
    if (status < 0)
        return NULL;

    BuildResult *result = judge(inventory, way, status);
    if (!result->succeeded)
        inventory_restore_deleted(inventory);
    inventory_remember(inventory, result->succeeded);
    return result;
}

void build_result_free(BuildResult *result)
{
    g_ptr_array_unref(result->programs);
    g_ptr_array_unref(result->summary);
    g_free(result);
}

void build_exit(const BuildResult *result)
{
    process_exit_like(result->wait_status ? result->wait_status
                                          : W_EXITCODE(!result->succeeded, 0));
}
