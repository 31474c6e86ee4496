#include "profile/runs.h"

#include "common/error.h"
#include "common/words.h"
#include "profile/file.h"

#include <dirent.h>
#include <sys/stat.h>

// Enough to date a run, without opening every file of every large job.
enum { HEADERS_READ_PER_RUN = 32 };

const char *runs_output_dir(void)
{
    const char *dir = g_getenv("PROFWRAP_OUTPUT");
    return dir && *dir ? dir : PROFILE_OUTPUT_DIR;
}

// macOS adds a "._" twin to each file that it copies.
static bool is_ignored(const char *name)
{
    return g_str_has_prefix(name, "._") || strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

GPtrArray *runs_entries(const char *dir, const char *suffix, GError **error)
{
    // g_dir_open does not keep errno.
    DIR *entries = opendir(dir);
    if (!entries) {
        error_set_errno(error, "cannot read %s", dir);
        return NULL;
    }
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (g_str_has_suffix(entry->d_name, suffix) && !is_ignored(entry->d_name))
            g_ptr_array_add(paths, g_build_filename(dir, entry->d_name, NULL));
    closedir(entries);
    words_sort(paths);
    return paths;
}

GPtrArray *runs_files(const char *run, GError **error)
{
    if (g_file_test(run, G_FILE_TEST_IS_DIR))
        return runs_entries(run, PROFILE_SUFFIX, error);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_strdup(run));
    return paths;
}

char *runs_symbols_path(const char *run_dir, const char *key)
{
    g_autofree char *beside = g_build_filename(run_dir, "..", PROFILE_SYMBOLS_DIR, key, NULL);
    // A run that was copied out of the output folder, say as a baseline, still finds them there.
    g_autofree char *usual = g_build_filename(runs_output_dir(), PROFILE_SYMBOLS_DIR, key, NULL);
    bool moved = !g_file_test(beside, G_FILE_TEST_EXISTS) && g_file_test(usual, G_FILE_TEST_EXISTS);
    return moved ? g_steal_pointer(&usual) : g_steal_pointer(&beside);
}

static void free_run(gpointer data)
{
    Run *run = data;
    g_free(run->dir);
    g_free(run->program);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, free_run)

static void add_header(Run *run, const char *path)
{
    ProfileProcess header;
    g_autofree char *program = NULL;
    if (!profile_file_peek(path, &header, &program, NULL))
        return;
    if (!run->program || header.start_unix_ns < run->start_unix_ns) {
        g_free(run->program);
        run->program = g_steal_pointer(&program);
        run->start_unix_ns = header.start_unix_ns;
    }
    run->end_unix_ns = MAX(run->end_unix_ns, header.start_unix_ns + header.wall_ns);
    run->ranks = MAX(run->ranks, header.ranks);
    run->during_build |= (header.flags & PROCESS_DURING_BUILD) != 0;
    run->partial |= header.ending == ENDING_PARTIAL;
}

// NULL if the folder is no run. The times are the recorded ones, which survive copying.
static Run *describe_run(const char *dir)
{
    g_autoptr(GPtrArray) files = runs_entries(dir, PROFILE_SUFFIX, NULL);
    struct stat status;
    if (!files || files->len == 0 || stat(dir, &status) != 0)
        return NULL;
    Run *run = g_new0(Run, 1);
    run->dir = g_strdup(dir);
    run->processes = files->len;
    for (unsigned i = 0; i < MIN(files->len, HEADERS_READ_PER_RUN); i++)
        add_header(run, files->pdata[i]);
    if (!run->program)
        run->start_unix_ns = run->end_unix_ns =
            status.st_mtim.tv_sec * UINT64_C(1000000000) + status.st_mtim.tv_nsec;
    return run;
}

static gint newest_first(gconstpointer a, gconstpointer b)
{
    const Run *one = *(Run *const *)a, *other = *(Run *const *)b;
    if (one->end_unix_ns != other->end_unix_ns)
        return one->end_unix_ns > other->end_unix_ns ? -1 : 1;
    return strcmp(other->dir, one->dir);
}

GPtrArray *runs_list(const char *dir, GError **error)
{
    g_autofree char *inner = g_build_filename(dir, PROFILE_OUTPUT_DIR, NULL);
    if (g_file_test(inner, G_FILE_TEST_IS_DIR))
        dir = inner;
    if (!g_file_test(dir, G_FILE_TEST_EXISTS)) {
        error_set(error,
                  "there is no %s here: build with `prof-wrap make`, run the program, then call "
                  "prof-report in the folder where it ran",
                  dir);
        return NULL;
    }
    g_autoptr(GPtrArray) entries = runs_entries(dir, "", error);
    if (!entries)
        return NULL;
    GPtrArray *runs = g_ptr_array_new_with_free_func(free_run);
    for (unsigned i = 0; i < entries->len; i++) {
        Run *run = describe_run(entries->pdata[i]);
        if (run)
            g_ptr_array_add(runs, run);
    }
    g_ptr_array_sort(runs, newest_first);
    return runs;
}

static bool is_run_of(const Run *run, const char *program)
{
    g_autofree char *wanted = g_path_get_basename(program);
    g_autofree char *ran = run->program ? g_path_get_basename(run->program) : NULL;
    return g_strcmp0(ran, wanted) == 0;
}

// The newest run of `program` (of any, if NULL) that ended before a time.
static const Run *pick_run(const GPtrArray *runs, const char *program, uint64_t before_ns)
{
    const Run *from_build = NULL;
    for (unsigned i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (run->end_unix_ns >= before_ns || (program && !is_run_of(run, program)))
            continue;
        if (!run->during_build)
            return run;
        if (!from_build)
            from_build = run;
    }
    return from_build;
}

// It is one of `program`, if there is any.
static char *find_newest(const char *dir, const char *program, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_list(dir, error);
    const Run *run = pick_run(runs, program, UINT64_MAX) ?: pick_run(runs, NULL, UINT64_MAX);
    if (runs && !run)
        error_set(error, "%s holds no run: run a program that was built with prof-wrap", dir);
    return run ? g_strdup(run->dir) : NULL;
}

// A folder with runs in it is an output folder, whatever stray .prof files it has.
static char *find_in_folder(const char *dir, const char *program, GError **error)
{
    g_autoptr(GError) no_runs = NULL;
    char *newest = find_newest(dir, program, &no_runs);
    if (newest)
        return newest;
    g_autoptr(GPtrArray) files = runs_files(dir, NULL);
    if (files && files->len)
        return g_strdup(dir);
    g_propagate_error(error, g_steal_pointer(&no_runs));
    return NULL;
}

// Without a `later` run, it is the one before the newest.
static char *find_previous(const Run *later, GError **error)
{
    g_autofree char *above = later ? g_canonicalize_filename("..", later->dir) : NULL;
    const char *dir = above ?: runs_output_dir();
    g_autoptr(GPtrArray) runs = runs_list(dir, NULL);
    later = later ?: pick_run(runs, NULL, UINT64_MAX);
    const Run *run = later ? pick_run(runs, later->program, later->end_unix_ns) : NULL;
    if (!run)
        error_set(error, "there is no previous run: %s needs two runs of the same program", dir);
    return run ? g_strdup(run->dir) : NULL;
}

static char *find_by_program(const char *name, const Run *later, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_list(runs_output_dir(), NULL);
    const Run *run = pick_run(runs, name, UINT64_MAX);
    if (run)
        return g_strdup(run->dir);
    if (strcmp(name, "previous") == 0)
        return find_previous(later, error);
    error_set(error, "\"%s\" is not a run, nor a program with a run in %s; --list shows the runs",
              name, runs_output_dir());
    return NULL;
}

char *runs_find(const char *name, const char *compared_dir, GError **error)
{
    g_autofree char *whole_path = compared_dir ? g_canonicalize_filename(compared_dir, NULL) : NULL;
    g_autoptr(Run) compared = whole_path ? describe_run(whole_path) : NULL;
    const char *program = compared ? compared->program : NULL;
    if (!name)
        return find_newest(runs_output_dir(), program, error);
    if (g_file_test(name, G_FILE_TEST_IS_DIR))
        return find_in_folder(name, program, error);
    if (g_file_test(name, G_FILE_TEST_EXISTS) &&
        (g_str_has_suffix(name, PROFILE_SUFFIX) || profile_file_is_ours(name)))
        return g_strdup(name);
    g_autofree char *stored = g_build_filename(runs_output_dir(), name, NULL);
    if (*name && g_file_test(stored, G_FILE_TEST_IS_DIR))
        return find_in_folder(stored, program, error);
    return find_by_program(name, compared, error);
}
