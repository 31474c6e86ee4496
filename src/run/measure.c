#include "run/measure.h"

#include "common/paths.h"
#include "format/run_variable.h"
#include "mpi/loaded.h"
#include "profile/origin.h"
#include "profile/runs.h"
#include "run/pace.h"
#include "run/supervise.h"
#include "run/unseen.h"

#include <unistd.h>

// By then the command's first snapshot has made the run's folder, as a rule.
enum { FIRST_RECORD_MS = 500 };

// Ours go first, where the runtime looks for them.
static GStrv put_in_front(GStrv environment, const char *name, const char *value)
{
    const char *others = g_environ_getenv(environment, name);
    g_autofree char *list = g_strjoin(":", value, others && *others ? others : NULL, NULL);
    return g_environ_setenv(environment, name, list, true);
}

static GStrv preloading_environment(GError **error)
{
    g_autofree char *runtime = paths_preloadable("libprofwrap.so", error);
    g_autofree char *mpi = runtime ? paths_preloadable("libprofwrap-mpi.so", error) : NULL;
    if (!mpi)
        return NULL;
    g_autofree char *both = g_strjoin(":", runtime, mpi, NULL);
    // Otherwise AddressSanitizer refuses to run behind another library.
    return put_in_front(put_in_front(g_get_environ(), "LD_PRELOAD", both), "ASAN_OPTIONS",
                        "verify_asan_link_order=0");
}

static uint64_t now_unix_ns(void)
{
    return g_get_real_time() * 1000;
}

static void plan_run(RunVariable *run, const char *program)
{
    char name[NAME_MAX + 1];
    run_name_new(name, program, g_get_real_time() / G_USEC_PER_SEC,
                 (uint64_t)g_random_int() << 32 | g_random_int());
    g_autofree char *output = g_canonicalize_filename(runs_output_dir(), NULL);
    *run = (RunVariable){
        .scope = SCOPE_ALL,
        .start_folder = runs_this_folder(),
        .launcher = run_launcher(),
        .output_setting = run_output_setting(),
    };
    g_snprintf(run->folder, sizeof run->folder, "%s/%s", output, name);
}

static GStrv with_variable(GStrv environment, const RunVariable *run)
{
    char text[RUN_VARIABLE_SIZE];
    run_variable_print(run, text);
    return g_environ_setenv(environment, RUN_VARIABLE, strchr(text, '=') + 1, true);
}

static RunRecord *new_record(const char *program, const char *label)
{
    RunRecord *record = run_record_new();
    record->label = g_strdup(label);
    record->program = g_find_program_in_path(program) ?: g_strdup(program);
    record->start_unix_ns = now_unix_ns();
    record->pid = getpid();
    record->pid_space = origin_pid_space();
    record->host = g_strdup(g_get_host_name());
    return record;
}

static bool save(RunRecord *record, const char *run_dir, GError **error)
{
    record->end_unix_ns = now_unix_ns();
    return run_record_write(record, run_dir, error);
}

static void finish(Measurement *result, const char *run_dir, GError **error)
{
    RunRecord *record = result->record;
    unseen_find(run_dir, record->program, record->unseen);
    g_autoptr(GPtrArray) files = runs_entries(run_dir, PROFILE_SUFFIX, NULL);
    record->pid = 0;
    if (files && files->len) {
        result->run_dir = g_strdup(run_dir);
        save(record, run_dir, error);
    } else {
        runs_remove_folder(run_dir, NULL);
    }
}

bool measure(char **command, const char *label, unsigned repeats, Measurement *result,
             GError **error)
{
    g_auto(GStrv) environment = preloading_environment(error);
    if (!environment)
        return false;
    environment = mpi_loaded_forward(environment);
    mpi_loaded_prepare((const char *const *)command);
    RunVariable run;
    plan_run(&run, *command);
    *result = (Measurement){.record = new_record(*command, label)};
    // Each repeat reads the same input, if that is a file.
    off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    Supervised child = {0};
    for (run.repeat = 1; run.repeat <= repeats && !result->status && !child.was_asked_to_end;
         run.repeat++) {
        if (run.repeat > 1 && input_start >= 0)
            lseek(STDIN_FILENO, input_start, SEEK_SET);
        environment = with_variable(environment, &run);
        if (!supervise_start(&child, command, environment, error))
            return false;
        Repeat repeat;
        // A run that is looked at or pruned meanwhile must show that it goes on.
        if (run.repeat == 2)
            save(result->record, run.folder, NULL);
        if (!supervise_wait(&child, FIRST_RECORD_MS, &repeat)) {
            save(result->record, run.folder, NULL);
            supervise_wait(&child, 0, &repeat);
        }
        repeat.pace_ns = repeats > 1 ? pace_measure_ns() : 0;
        g_array_append_val(result->record->repeats, repeat);
        result->status = repeat.status;
    }
    finish(result, run.folder, error);
    return true;
}
