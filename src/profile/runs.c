#include "profile/runs.h"

#include "common/error.h"
#include "common/words.h"
#include "format/run_variable.h"
#include "profile/file.h"
#include "profile/origin.h"
#include "profile/record.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

// Enough to date a run, without opening every file of every large job.
enum { HEADERS_READ_PER_RUN = 32 };

uint64_t runs_this_folder(void)
{
    static uint64_t hash;
    char path[PATH_MAX];
    if (!hash)
        hash = run_hash(getcwd(path, sizeof path));
    return hash;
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

// NULL unless it is in the output folder's symbols/, or in that of one of its other users.
static char *find_symbols(const char *output_dir, const char *key)
{
    g_autofree char *path = g_build_filename(output_dir, PROFILE_SYMBOLS_DIR, key, NULL);
    if (access(path, R_OK) == 0)
        return g_steal_pointer(&path);
    g_autoptr(GPtrArray) dirs = runs_symbols_dirs(output_dir);
    for (unsigned i = 0; i < dirs->len; i++) {
        g_autofree char *other = g_build_filename(dirs->pdata[i], key, NULL);
        if (access(other, R_OK) == 0)
            return g_steal_pointer(&other);
    }
    return NULL;
}

bool runs_is_symbols_name(const char *name)
{
    return g_str_has_prefix(name, PROFILE_SYMBOLS_DIR) &&
           g_regex_match_simple("^" PROFILE_SYMBOLS_DIR "(-[0-9]+)?$", name, G_REGEX_RAW, 0);
}

GPtrArray *runs_symbols_dirs(const char *output_dir)
{
    GPtrArray *dirs = runs_entries(output_dir, "", NULL) ?: g_ptr_array_new();
    for (unsigned i = dirs->len; i-- > 0;)
        if (!runs_is_symbols_name(strrchr(dirs->pdata[i], '/') + 1))
            g_ptr_array_remove_index_fast(dirs, i);
    return dirs;
}

char *runs_symbols_path(const char *run_dir, const char *key)
{
    g_autofree char *above = g_build_filename(run_dir, "..", NULL);
    // A run that was copied out of the output folder, say as a baseline, still finds them there.
    return find_symbols(above, key)
               ?: find_symbols(runs_output_dir(), key)
                      ?: g_build_filename(above, PROFILE_SYMBOLS_DIR, key, NULL);
}

static void free_run(gpointer data)
{
    Run *run = data;
    g_free(run->dir);
    g_free(run->program);
    g_free(run->label);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, free_run)

static void add_header(Run *run, const char *path)
{
    ProfileProcess header;
    g_autofree char *program = NULL;
    if (!profile_file_peek(path, &header, &program, NULL))
        return;
    bool is_first = !run->program || header.start_unix_ns < run->start_unix_ns;
    if (is_first)
        run->start_unix_ns = header.start_unix_ns;
    // An MPI job is of its ranks' program, not of its launcher.
    if (header.ranks ? is_first || !run->ranks : is_first && !run->ranks) {
        g_free(run->program);
        run->program = g_steal_pointer(&program);
    }
    run->end_unix_ns = MAX(run->end_unix_ns, header.start_unix_ns + header.wall_ns);
    run->ranks = MAX(run->ranks, header.ranks);
    run->during_build |= (header.flags & PROCESS_DURING_BUILD) != 0;
    run->partial |= header.ending == ENDING_PARTIAL;
}

static void add_record(Run *run)
{
    g_autoptr(RunRecord) record = run_record_read(run->dir);
    if (!record)
        return;
    if (!run->ranks) {
        g_free(run->program);
        run->program = g_steal_pointer(&record->program);
    }
    run->label = g_steal_pointer(&record->label);
    run->start_unix_ns = record->start_unix_ns;
    run->end_unix_ns = MAX(run->end_unix_ns, record->end_unix_ns);
}

// Release 0.1 always wrote to the folder where the program started.
static bool was_started_here(const char *dir, const char *file)
{
    ProfileOrigin origin;
    return origin_read(file, &origin) ? origin.start_folder == runs_this_folder()
                                      : g_str_has_prefix(dir, PROFILE_OUTPUT_DIR "/");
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
    else
        add_record(run);
    run->started_here = was_started_here(dir, files->pdata[0]);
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
                  "prof-report in the folder where it ran; or try `prof-run COMMAND`",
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

static uint64_t latest_end_started_here(const char *dir)
{
    g_autoptr(GPtrArray) runs = runs_list(dir, NULL);
    for (unsigned i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (run->started_here)
            return run->end_unix_ns;
    }
    return 0;
}

// The current folder's own, then those of the homes above it.
static GPtrArray *output_dirs_in_reach(void)
{
    GPtrArray *dirs = words_new();
    if (g_file_test(PROFILE_OUTPUT_DIR, G_FILE_TEST_EXISTS))
        words_add(dirs, PROFILE_OUTPUT_DIR, NULL);
    g_autofree char *above = getcwd(NULL, 0);
    for (char *slash; above && (slash = strrchr(above, '/')) && slash != above;) {
        *slash = '\0';
        g_autofree char *mark = g_build_filename(above, PROFILE_OUTPUT_DIR, RUN_HOME_MARK, NULL);
        if (g_file_test(mark, G_FILE_TEST_EXISTS))
            g_ptr_array_add(dirs, g_path_get_dirname(mark));
    }
    return dirs;
}

static const char *find_output_dir(void)
{
    g_autoptr(GPtrArray) dirs = output_dirs_in_reach();
    const char *best = dirs->len ? dirs->pdata[0] : PROFILE_OUTPUT_DIR;
    uint64_t best_end = 0;
    for (unsigned i = 0; dirs->len > 1 && i < dirs->len; i++) {
        uint64_t end = latest_end_started_here(dirs->pdata[i]);
        if (end > best_end)
            best = dirs->pdata[i];
        best_end = MAX(best_end, end);
    }
    return g_intern_string(best);
}

static const char *output_setting(void)
{
    const char *setting = g_getenv("PROFWRAP_OUTPUT");
    return setting && *setting ? setting : NULL;
}

const char *runs_output_dir(void)
{
    static const char *dir;
    if (!dir)
        dir = output_setting() ?: find_output_dir();
    return dir;
}

bool run_is_of(const Run *run, const char *program)
{
    g_autofree char *wanted = g_path_get_basename(program);
    g_autofree char *ran = run->program ? g_path_get_basename(run->program) : NULL;
    return g_strcmp0(ran, wanted) == 0;
}

// The newest run of `program` (of any, if NULL) that ended before a time, among those that suit
// best.
static const Run *pick_run(const GPtrArray *runs, const char *program, uint64_t before_ns,
                           bool prefers_here)
{
    const Run *best = NULL;
    int best_merit = -1;
    for (unsigned i = 0; runs && i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        int merit = 2 * !run->during_build + (prefers_here && run->started_here);
        if (merit > best_merit && run->end_unix_ns < before_ns &&
            (!program || run_is_of(run, program))) {
            best = run;
            best_merit = merit;
        }
    }
    return best;
}

// A folder that the user names stands for its newest run, wherever that was started.
static bool is_found_by_us(const char *dir)
{
    return !output_setting() && dir == runs_output_dir();
}

// It is one of `program`, if there is any.
static char *find_newest(const char *dir, const char *program, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_list(dir, error);
    const Run *run = pick_run(runs, program, UINT64_MAX, is_found_by_us(dir))
                         ?: pick_run(runs, NULL, UINT64_MAX, is_found_by_us(dir));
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
    later = later ?: pick_run(runs, NULL, UINT64_MAX, is_found_by_us(dir));
    const Run *run = later ? pick_run(runs, later->program, later->end_unix_ns,
                                      later->started_here && !output_setting())
                           : NULL;
    if (!run)
        error_set(error, "there is no previous run: %s needs two runs of the same program", dir);
    return run ? g_strdup(run->dir) : NULL;
}

static char *find_by_program(const char *name, const Run *later, GError **error)
{
    g_autoptr(GPtrArray) runs = runs_list(runs_output_dir(), NULL);
    const Run *run = pick_run(runs, name, UINT64_MAX, !output_setting());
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
