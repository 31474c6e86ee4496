#include "common/error.h"
#include "profile/chunks.h"
#include "profile/internals.h"
#include "profile/jobs.h"
#include "profile/record.h"
#include "profile/run_details.h"
#include "profile/runs.h"
#include "profile/tally.h"
#include "profile/tree.h"
#include "profile/values.h"

// A run with thousands of damaged files names only the first few.
enum { MAX_NAMED_DAMAGE = 10 };

typedef struct {
    Profile *profile;
    const ProfileOptions *options;
    GError *first_damage;
    unsigned damaged;
    GHashTable *parts;  // "RUN REPEAT JOB" -> its number
    GHashTable *rounds; // likewise, with 0 for the job
} Loader;

typedef struct {
    char *path;
    unsigned run; // 0, or which of `more_runs` + 1
    ProfileProcess header;
} QueuedFile;

static Profile *profile_new(const char *run)
{
    Profile *profile = g_new0(Profile, 1);
    ProfileInternals *internals = g_new0(ProfileInternals, 1);
    profile->internals = internals;
    profile->run_dir =
        g_file_test(run, G_FILE_TEST_IS_DIR) ? g_strdup(run) : g_path_get_dirname(run);
    profile->processes = g_ptr_array_new_with_free_func(g_free);
    profile->threads = g_ptr_array_new_with_free_func(g_free);
    profile->notices = g_ptr_array_new_with_free_func(g_free);
    profile->metrics = g_ptr_array_new_with_free_func(metric_free);
    internals->strings = g_string_chunk_new(1 << 16);
    internals->notices = g_hash_table_new(g_str_hash, g_str_equal);
    internals->ledger_index = ledger_index_new();
    catalog_init(profile);
    tree_init(profile);
    return profile;
}

void profile_free(Profile *profile)
{
    ProfileInternals *internals = profile->internals;
    catalog_clear(profile);
    ledger_index_free(internals->ledger_index);
    pair_map_clear(&internals->paths, NULL);
    g_hash_table_unref(internals->notices);
    g_string_chunk_free(internals->strings);
    g_free(internals);
    g_ptr_array_unref(profile->paths);
    g_ptr_array_unref(profile->processes);
    g_ptr_array_unref(profile->threads);
    g_ptr_array_unref(profile->notices);
    g_ptr_array_unref(profile->metrics);
    g_free(profile->run_dir);
    g_free(profile->label);
    g_free(profile);
}

static void leave_out(Loader *loader, const GError *damage)
{
    if (loader->damaged++ < MAX_NAMED_DAMAGE)
        profile_add_notice(loader->profile, NOTICE_DAMAGE, "Left out: %s.", damage->message);
    loader->profile->incomplete = true;
    if (!loader->first_damage)
        loader->first_damage = g_error_copy(damage);
}

static gint by_rank_then_start(gconstpointer a, gconstpointer b)
{
    const ProfileProcess *one = &((const QueuedFile *)a)->header;
    const ProfileProcess *other = &((const QueuedFile *)b)->header;
    // Unsigned, so that processes without a rank come last.
    if (one->rank != other->rank)
        return (uint32_t)one->rank < (uint32_t)other->rank ? -1 : 1;
    if (one->start_unix_ns != other->start_unix_ns)
        return one->start_unix_ns < other->start_unix_ns ? -1 : 1;
    return (int)(one->flags & PROCESS_FORKED) - (int)(other->flags & PROCESS_FORKED);
}

static void clear_queued(void *file)
{
    g_free(((QueuedFile *)file)->path);
}

static bool queue_run(Loader *loader, GArray *queue, const char *run, unsigned number,
                      GError **error)
{
    Profile *profile = loader->profile;
    g_autoptr(GPtrArray) paths = runs_files(run, error);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        QueuedFile file = {.run = number};
        g_autoptr(GError) damage = NULL;
        if (!profile_file_peek(paths->pdata[i], &file.header, NULL, &damage)) {
            leave_out(loader, damage);
            continue;
        }
        if (file.header.rank >= 0)
            profile->job_ranks =
                MAX(profile->job_ranks, MAX(file.header.ranks, (uint32_t)file.header.rank + 1));
        file.path = g_strdup(paths->pdata[i]);
        g_array_append_val(queue, file);
    }
    return paths;
}

// The files of a rank must be read one after another, so their headers are read first.
static GArray *queue_files(Loader *loader, const char *run, GError **error)
{
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(QueuedFile));
    g_array_set_clear_func(queue, clear_queued);
    const char *const *more = loader->options->more_runs;
    for (unsigned i = 0; run; run = more ? more[i++] : NULL)
        if (!queue_run(loader, queue, run, i, error))
            return NULL;
    g_array_sort(queue, by_rank_then_start);
    return g_steal_pointer(&queue);
}

static uint32_t find_number(GHashTable *numbers, unsigned run, uint32_t repeat, uint64_t job)
{
    char *key = g_strdup_printf("%u %u %" G_GUINT64_FORMAT, run, repeat, job);
    void *number;
    if (!g_hash_table_lookup_extended(numbers, key, NULL, &number))
        number = GUINT_TO_POINTER(g_hash_table_size(numbers));
    g_hash_table_insert(numbers, key, number);
    return GPOINTER_TO_UINT(number);
}

static Process *add_process(Loader *loader, const StoredFile *file, const QueuedFile *queued,
                            ProfileOrigin origin)
{
    Profile *profile = loader->profile;
    GStringChunk *strings = profile->internals->strings;
    Process *process = g_new0(Process, 1);
    process->index = profile->processes->len;
    process->header = file->process;
    process->file = g_string_chunk_insert(strings, queued->path);
    process->program = g_string_chunk_insert_const(strings, file->program);
    process->host = g_string_chunk_insert_const(strings, file->host);
    process->first_thread = profile->threads->len;
    for (unsigned i = 0; i < file->chunks->len; i++)
        process->chunk_kinds |= CHUNK_BIT(g_array_index(file->chunks, FileChunk, i).kind);
    profile_file_record(file, CHUNK_JOB, &process->job, sizeof process->job);
    process->origin = origin;
    process->part = find_number(loader->parts, queued->run, origin.repeat, origin.job);
    process->round = find_number(loader->rounds, queued->run, origin.repeat, 0);
    g_ptr_array_add(profile->processes, process);
    return process;
}

static void merge_thread(const Loader *loader, const MappedFile *mapped, Callers *callers,
                         const FileThread *recorded, Process *process, FileValues *values)
{
    Profile *profile = loader->profile;
    Thread *thread = g_new0(Thread, 1);
    thread->index = profile->threads->len;
    thread->process = process;
    thread->name = g_string_chunk_insert_const(profile->internals->strings, recorded->name);
    thread->header = recorded->header;
    thread->is_in_team = recorded->is_in_team;
    g_ptr_array_add(profile->threads, thread);
    process->thread_count++;
    g_autoptr(Ledger) ledger = ledger_new(mapped, callers, recorded, true);
    ThreadCosts costs = ledger_costs(ledger, thread);
    tally_thread(profile, thread, &costs, &ledger->time);
    if (values)
        values_add_thread(values, ledger, thread);
    if (loader->options->visit_thread)
        loader->options->visit_thread(&costs, loader->options->visit_data);
}

// Returns false if the file was left out.
static bool merge_file(Loader *loader, const QueuedFile *queued)
{
    Profile *profile = loader->profile;
    g_autoptr(GError) damage = NULL;
    g_autoptr(MappedFile) mapped = catalog_open_file(profile, queued->path, &damage);
    if (!mapped) {
        leave_out(loader, damage);
        return false;
    }
    StoredFile *file = mapped->file;
    ProfileOrigin origin = {0};
    profile_file_record(file, CHUNK_ORIGIN, &origin, sizeof origin);
    if (loader->options->repeat && origin.repeat != loader->options->repeat)
        return false;
    file->process.start_unix_ns = queued->header.start_unix_ns;
    Process *process = add_process(loader, file, queued, origin);
    g_autoptr(Callers) callers = callers_new(mapped);
    g_autoptr(FileValues) values = profile->narrowed ? NULL : values_begin(mapped, process);
    for (unsigned i = 0; i < file->notices->len; i++)
        profile_add_notice(profile, NOTICE_RECORDED, "%s", (const char *)file->notices->pdata[i]);
    for (unsigned i = 0; i < file->threads->len; i++) {
        const FileThread *recorded = &g_array_index(file->threads, FileThread, i);
        int wanted = loader->options->thread;
        if (wanted == PROFILE_ALL || recorded->header.number == (uint32_t)wanted)
            merge_thread(loader, mapped, callers, recorded, process, values);
    }
    return true;
}

static int rank_of(const Profile *profile, const GArray *queue, unsigned i)
{
    return profile->job_ranks ? g_array_index(queue, QueuedFile, i).header.rank : 0;
}

// The nodes of a job have their own clocks, which only the whole run can bring into line.
static void align_starts(const Loader *loader, GArray *queue, const char *run)
{
    ProfileOptions options = {PROFILE_ALL, PROFILE_ALL, .more_runs = loader->options->more_runs,
                              .calls_by_function = true};
    g_autoptr(Profile) whole = profile_load(run, &options, NULL);
    for (unsigned i = 0, next = 0; whole && i < queue->len && next < whole->processes->len; i++) {
        QueuedFile *file = &g_array_index(queue, QueuedFile, i);
        const Process *process = whole->processes->pdata[next];
        if (g_str_equal(file->path, process->file)) {
            file->header.start_unix_ns = process->header.start_unix_ns;
            next++;
        }
    }
}

// Whether the period is of the whole run, though less than that is read.
static bool is_part_of_run(const ProfileOptions *options)
{
    return options->from_ns || options->to_ns ||
           (options->on_job_clock && options->rank != PROFILE_ALL);
}

static bool choose_period(Loader *loader, GArray *queue, const char *run, GError **error)
{
    const ProfileOptions *options = loader->options;
    Profile *profile = loader->profile;
    profile->narrowed = options->from_ns || options->to_ns;
    if (is_part_of_run(options) && profile->job_ranks > 1)
        align_starts(loader, queue, run);
    Span whole = {0};
    for (unsigned i = 0; i < queue->len; i++)
        span_add(&whole, &g_array_index(queue, QueuedFile, i).header);
    profile->period = (Period){whole.start_unix_ns, options->from_ns,
                               MIN(options->to_ns ?: UINT64_MAX, span_ns(whole))};
    if (profile->narrowed && queue->len && profile->period.from_ns >= profile->period.to_ns)
        return error_set(error, "%s has no such period: it lasted %.3f seconds", run,
                         (double)span_ns(whole) / 1e9);
    return true;
}

static void merge_files(Loader *loader, const GArray *queue)
{
    Profile *profile = loader->profile;
    const ProfileOptions *options = loader->options;
    bool rank_was_read = false;
    for (unsigned i = 0; i < queue->len; i++) {
        int rank = rank_of(profile, queue, i);
        if (options->rank == PROFILE_ALL || options->rank == rank)
            rank_was_read |= merge_file(loader, &g_array_index(queue, QueuedFile, i));
        if (rank_was_read && (i + 1 == queue->len || rank_of(profile, queue, i + 1) != rank)) {
            profile->ranks += rank >= 0;
            rank_was_read = false;
        }
        if (options->progress)
            options->progress(i + 1, queue->len);
    }
}

static void sum_up_processes(Profile *profile)
{
    g_autofree Span *rounds = g_new0(Span, profile->rounds);
    profile->start_unix_ns = UINT64_MAX;
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        const ProfileProcess *header = &process->header;
        if (i == 0)
            profile->program = process->program;
        profile->start_unix_ns = MIN(profile->start_unix_ns, header->start_unix_ns);
        span_add(&rounds[process->round], header);
        profile->flags |= header->flags;
        profile->chunk_kinds |= process->chunk_kinds;
    }
    for (unsigned i = 0; i < profile->rounds; i++)
        profile->wall_ns += span_ns(rounds[i]);
}

static void widen_period(Profile *profile)
{
    Span whole = {0};
    for (unsigned i = 0; i < profile->processes->len; i++)
        span_add(&whole, &((const Process *)profile->processes->pdata[i])->header);
    profile->period = (Period){whole.start_unix_ns, 0, span_ns(whole)};
}

// How much of the time up to a moment of a process lies in the period.
static uint64_t time_within(Interval period, uint64_t moment_ns)
{
    return MAX(MIN(period.to_ns, (int64_t)moment_ns) - MAX(period.from_ns, 0), 0);
}

static bool narrow_wall_times(Profile *profile, const char *run, GError **error)
{
    if (!(profile->chunk_kinds & CHUNK_BIT(CHUNK_TIME_AXIS)))
        return error_set(error, "%s has no time axis; run the program again with this release",
                         run);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        Process *process = profile->processes->pdata[i];
        Interval period = period_in_process(profile, &process->header);
        ProfileJob *job = &process->job;
        process->header.wall_ns = time_within(period, process->header.wall_ns);
        job->running_from_ns = time_within(period, job->running_from_ns);
        // 0 would mean that it was never reached.
        if (job->running_until_ns)
            job->running_until_ns = MAX(time_within(period, job->running_until_ns), 1);
    }
    profile_notice(profile, "Only times can be narrowed to a period: calls, bytes, files and other "
                            "counts are left empty.");
    profile->wall_ns = profile->period.to_ns - profile->period.from_ns;
    return true;
}

static void read_record(Profile *profile)
{
    if (((const Process *)profile->processes->pdata[0])->origin.repeat)
        profile->repeats = profile->rounds;
    g_autoptr(RunRecord) record = run_record_read(profile->run_dir);
    if (record) {
        profile->label = g_steal_pointer(&record->label);
        profile->status = run_record_status(record);
        profile->pace_ns = run_record_pace_ns(record);
    }
}

static bool check_something_was_read(const Loader *loader, const char *run, GError **error)
{
    const Profile *profile = loader->profile;
    if (profile->processes->len == 0 && loader->first_damage)
        return error_set(error, "%s", loader->first_damage->message);
    if (profile->processes->len == 0 && loader->options->rank != PROFILE_ALL)
        return error_set(error, "%s has no rank %d; --view threads lists what it has", run,
                         loader->options->rank);
    if (profile->processes->len == 0)
        return error_set(error, "%s holds no profile", run);
    if (profile->threads->len == 0 && loader->options->thread != PROFILE_ALL)
        return error_set(error, "%s has no thread %d; --view threads lists what it has", run,
                         loader->options->thread);
    return true;
}

Profile *profile_load(const char *run, const ProfileOptions *options, GError **error)
{
    static const ProfileOptions everything = {.rank = PROFILE_ALL, .thread = PROFILE_ALL};
    g_autoptr(Profile) profile = profile_new(run);
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) rounds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader loader = {.profile = profile,
                     .parts = parts,
                     .rounds = rounds,
                     .options = options ? options : &everything};
    profile->one_thread = loader.options->thread != PROFILE_ALL;
    profile->calls_by_function = loader.options->calls_by_function;
    g_autoptr(GArray) queue = queue_files(&loader, run, error);
    bool read = queue && choose_period(&loader, queue, run, error);
    if (read)
        merge_files(&loader, queue);
    profile->parts = g_hash_table_size(parts);
    read =
        read && check_something_was_read(&loader, run, error) && jobs_check_ranks(profile, error);
    g_clear_error(&loader.first_damage);
    if (!read)
        return NULL;

    profile->internals->merged = true;
    tally_end_run(profile);
    tree_link(profile);
    profile->rounds = g_hash_table_size(rounds);
    if (!is_part_of_run(loader.options)) {
        jobs_align_clocks(profile);
        widen_period(profile);
    }
    sum_up_processes(profile);
    if (profile->narrowed && !narrow_wall_times(profile, run, error))
        return NULL;
    if (!loader.options->more_runs || !*loader.options->more_runs)
        read_record(profile);
    if (loader.damaged > MAX_NAMED_DAMAGE)
        profile_add_notice(profile, NOTICE_DAMAGE, "Left out: %u more unreadable files.",
                           loader.damaged - MAX_NAMED_DAMAGE);
    return g_steal_pointer(&profile);
}
