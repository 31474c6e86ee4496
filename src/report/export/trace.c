// Chrome's trace event format. Events go from each process's file straight to the output, so
// memory does not grow with their number.
#include "common/error.h"
#include "profile/chunks.h"
#include "report/export/export.h"
#include "report/export/trace_messages.h"
#include "report/text.h"

#include <inttypes.h>
#include <jansson.h>

typedef struct {
    FILE *out;
    uint64_t start_unix_ns;
    unsigned name_width;
    GPtrArray *names;              // by function: see name_of(); NULL until its first event
    const TraceMessages *messages; // of the current process
} Writer;

// Real ids repeat from host to host, so processes and threads are numbered anew. Viewers take 0
// for the kernel's idle task, and a thread that has its process's number for the main one.
static unsigned process_id(const Process *process)
{
    return process->first_thread + process->index + 1;
}

static unsigned thread_id(const Thread *thread)
{
    return process_id(thread->process) + thread->index - thread->process->first_thread;
}

static char *quoted(const char *bytes)
{
    g_autofree char *printable = text_printable(bytes);
    json_auto_t *string = json_string(printable);
    return json_dumps(string, JSON_ENCODE_ANY);
}

static void write_label(FILE *out, const char *kind, unsigned pid, unsigned tid, const char *label)
{
    g_autofree char *name = quoted(label);
    fprintf(out,
            "{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}},\n"
            "{\"ph\":\"M\",\"name\":\"%s_sort_index\",\"pid\":%u,\"tid\":%u,"
            "\"args\":{\"sort_index\":%u}}",
            kind, pid, tid, name, kind, pid, tid, tid);
}

static void write_labels(FILE *out, const Profile *profile, const Process *process)
{
    g_autofree char *program = g_path_get_basename(process->program);
    g_autoptr(GString) label = g_string_new(NULL);
    if (process->header.rank >= 0)
        g_string_printf(label, "rank %d: ", process->header.rank);
    g_string_append_printf(label, "%s (%s, pid %u)", program, process->host, process->header.pid);
    write_label(out, "process", process_id(process), process_id(process), label->str);

    for (unsigned i = 0; i < process->thread_count; i++) {
        const Thread *thread = profile->threads->pdata[process->first_thread + i];
        g_string_printf(label, "thread %u", thread->header.number);
        fputs(",\n", out);
        write_label(out, "thread", process_id(process), thread_id(thread), label->str);
    }
}

// The members that name a function's events. Its kind too may be a text from the file.
static const char *name_of(const Writer *writer, const Function *function)
{
    void **json = &writer->names->pdata[function->index];
    if (!*json) {
        g_autofree char *abridged = text_abridge_name(function->name, writer->name_width);
        g_autofree char *name = quoted(abridged), *kind = quoted(function->kind_name);
        *json = g_strdup_printf("\"name\":%s,\"cat\":%s", name, kind);
    }
    return *json;
}

static void write_event(const Writer *writer, const Chunk *chunk, ProfileEvent event)
{
    if (!chunk_narrow(chunk, &event.start_ns, &event.duration_ns))
        return;
    const CallPath *path = chunk_path(chunk, event.node);
    uint64_t start = chunk->process->header.start_unix_ns - writer->start_unix_ns + event.start_ns;
    // Microseconds, from integers: exact, and with a point in every locale.
    fprintf(writer->out,
            ",\n{\"ph\":\"X\",%s,\"pid\":%u,\"tid\":%u,"
            "\"ts\":%" PRIu64 ".%03u,\"dur\":%" PRIu64 ".%03u",
            name_of(writer, path->function), process_id(chunk->process), thread_id(chunk->thread),
            start / 1000, (unsigned)(start % 1000), event.duration_ns / 1000,
            (unsigned)(event.duration_ns % 1000));
    if (path->function->kind == KIND_MPI)
        trace_messages_write_args(writer->messages, chunk->thread, event.start_ns,
                                  event.start_ns + event.duration_ns, writer->out);
    else if (path->cost.flags & COST_CALLS_AT_LEAST)
        fputs(",\"args\":{\"calls_at_least\":true}", writer->out);
    fputc('}', writer->out);
}

// Viewers add start and duration in floating point, and may then see a call outlast a caller that
// ended with it. So, going from the last end to the first, each is made 1 ns earlier than the next.
static bool write_events(const Chunk *chunk, void *writer, G_GNUC_UNUSED GError **error)
{
    size_t count;
    const ProfileEvent *events = chunk_records(chunk, sizeof *events, &count);
    uint64_t next_end = 0, next_written_end = 0;
    for (size_t i = count; i-- > 0;) {
        ProfileEvent event = events[i];
        uint64_t end = event.start_ns + event.duration_ns;
        bool ties = end >= next_written_end && end <= next_end;
        if (ties)
            event.duration_ns -= MIN(event.duration_ns, end - next_written_end + 1);
        write_event(writer, chunk, event);
        next_written_end = ties ? next_written_end - 1 : end;
        next_end = end;
    }
    return true;
}

static void write_process(Writer *writer, Profile *profile, const Process *process)
{
    g_autoptr(GArray) messages = trace_messages_read(profile, process);
    writer->messages = messages;
    process_visit_chunks(profile, process, CHUNK_BIT(CHUNK_EVENTS), write_events, writer);
    for (unsigned i = 0; i < process->thread_count; i++) {
        const Thread *thread = profile->threads->pdata[process->first_thread + i];
        trace_messages_write_arrows(messages, thread, process_id(process), thread_id(thread),
                                    process->header.start_unix_ns - writer->start_unix_ns,
                                    writer->out);
    }
}

static void note_dropped_events(Profile *profile)
{
    uint64_t shortest_ns = 0;
    for (unsigned i = 0; i < profile->threads->len; i++) {
        const Thread *thread = profile->threads->pdata[i];
        shortest_ns = MAX(shortest_ns, thread->header.shortest_event_ns);
    }
    g_autofree char *shortest = text_duration((double)shortest_ns);
    if (shortest_ns > 0)
        profile_notice(profile,
                       "A trace buffer filled up, so calls shorter than %s may be missing.",
                       shortest);
}

bool trace_write(Report *report, FILE *out, GError **error)
{
    Profile *profile = report->profile;
    if (!(profile->flags & PROCESS_TRACED))
        return error_set(error, "%s has no timeline; run the program again with PROFWRAP_TRACE=1",
                         profile->run_dir);

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (int)profile->functions->len);
    Writer writer = {out, profile->start_unix_ns, report->options->width, names, NULL};

    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", out);
    for (unsigned i = 0; i < profile->processes->len; i++) {
        fputs(i > 0 ? ",\n" : "\n", out);
        write_labels(out, profile, profile->processes->pdata[i]);
    }
    for (unsigned i = 0; i < profile->processes->len; i++)
        write_process(&writer, profile, profile->processes->pdata[i]);
    fputs("\n]}\n", out);
    note_dropped_events(profile);
    return true;
}
