#include "profile/format_1.h"

#include <string.h>

enum { OWNED, BLOCKED, SAMPLES, BYTES_OUT, BYTES_IN, FIRST_EVENT };
enum { MAX_EVENTS = 64 };

static const FileMetric fixed_metrics[FIRST_EVENT] = {
    [OWNED] = {METRIC_OWNED, "ns", 0},          [BLOCKED] = {METRIC_BLOCKED, "ns", 0},
    [SAMPLES] = {METRIC_SAMPLES, "", 0},        [BYTES_OUT] = {METRIC_BYTES_OUT, "bytes", 0},
    [BYTES_IN] = {METRIC_BYTES_IN, "bytes", 0},
};

uint32_t format_1_record_size(uint32_t kind)
{
    static const uint32_t sizes[] = {
        [CHUNK_PROCESS] = 40, [CHUNK_MODULE] = 16,   [CHUNK_THREAD] = 32,
        [CHUNK_EVENTS] = 24,  [CHUNK_MESSAGES] = 24, [CHUNK_JOB] = 16,
    };
    return kind < G_N_ELEMENTS(sizes) ? sizes[kind] : 0;
}

static void add_value(FileThread *thread, uint16_t metric, uint32_t node, uint64_t value)
{
    ProfileValue record = {metric, VALUE_OF_NODE, node, value};
    if (value || metric >= FIRST_EVENT)
        g_array_append_val(thread->values, record);
}

static bool convert_nodes(StoredFile *file, FileThread *thread, FileChunk *chunk)
{
    const Format1Node *old = chunk->data;
    if (!thread || thread->nodes || chunk->size % sizeof *old)
        return false;
    thread->node_count = chunk->size / sizeof *old;
    ProfileNode *nodes = g_new(ProfileNode, thread->node_count);
    g_ptr_array_add(file->copies, nodes);
    thread->nodes = nodes;
    for (uint32_t i = 0; i < thread->node_count; i++, old++) {
        if (i > 0 && old->parent >= i)
            return false;
        bool is_function = old->kind == NODE_FUNCTION;
        nodes[i] = (ProfileNode){
            .parent = old->parent,
            .target = i,
            .kind = old->kind,
            .flags = old->flags & (NODE_FOLDED | NODE_CALLS_AT_LEAST | NODE_SAMPLED),
            .module = is_function ? old->owner : PROFILE_NONE,
            .name = is_function ? PROFILE_NONE : old->owner,
            .address = old->address,
            .calls = old->calls,
            .timed_calls = old->calls,
        };
        add_value(thread, OWNED, i, old->self_ns);
        // It knew of no processor time outside functions and regions.
        add_value(thread, BLOCKED, i, is_function || old->kind == NODE_REGION ? 0 : old->self_ns);
        add_value(thread, SAMPLES, i, old->samples);
        add_value(thread, BYTES_OUT, i, old->bytes_out);
        add_value(thread, BYTES_IN, i, old->bytes_in);
    }
    chunk->kind = CHUNK_NODES;
    return true;
}

static bool samples_are_sound(const StoredFile *file, const FileThread *thread,
                              const FileChunk *chunk)
{
    const Format1Sample *sample = chunk->data;
    if (!thread || chunk->size % sizeof *sample)
        return false;
    for (size_t i = 0; i < chunk->size / sizeof *sample; i++)
        if (sample[i].node >= thread->node_count || sample[i].kind > SAMPLE_CALL ||
            (sample[i].module >= file->modules->len && sample[i].module != PROFILE_NONE) ||
            sample[i].ns >= LONGEST_NS)
            return false;
    return true;
}

static bool convert_event_names(StoredFile *file, const FileChunk *chunk)
{
    const char *names = chunk->data, *end = names + chunk->size;
    if (chunk->size && end[-1])
        return false;
    for (const char *name = names; name < end; name += strlen(name) + 1) {
        FileMetric metric = {name, "", METRIC_OF_OWNER | METRIC_OPTIONAL};
        if (g_array_append_val(file->metrics, metric)->len > FIRST_EVENT + MAX_EVENTS)
            return false;
    }
    return true;
}

// Once a path's calls proved short, their events went to its caller. Those of its first calls join
// them, since a part would pass for the whole.
static uint32_t node_with_events(const FileThread *thread, uint32_t node)
{
    while (node && thread->nodes[node].flags & NODE_SAMPLED)
        node = thread->nodes[node].parent;
    return node;
}

static bool convert_event_counts(const StoredFile *file, FileThread *thread, const FileChunk *chunk)
{
    const uint64_t *count = chunk->data;
    unsigned events = file->metrics->len - FIRST_EVENT;
    if (!thread || chunk->size != thread->node_count * events * sizeof *count)
        return false;
    for (uint32_t node = 0; node < thread->node_count; node++)
        for (unsigned event = 0; event < events; event++, count++)
            if (*count != FORMAT_1_NOT_MEASURED)
                add_value(thread, FIRST_EVENT + event, node_with_events(thread, node), *count);
    return true;
}

const char *format_1_convert(StoredFile *file)
{
    g_array_set_size(file->metrics, 0);
    g_array_append_vals(file->metrics, fixed_metrics, FIRST_EVENT);
    for (unsigned i = 0; i < file->chunks->len; i++) {
        FileChunk *chunk = &g_array_index(file->chunks, FileChunk, i);
        FileThread *thread =
            chunk->thread < 0 ? NULL : &g_array_index(file->threads, FileThread, chunk->thread);
        if (chunk->kind == CHUNK_NODES ||
            (chunk->kind == FORMAT_1_NODES && !convert_nodes(file, thread, chunk)))
            return "bad call tree";
        if (chunk->kind == FORMAT_1_SAMPLES && !samples_are_sound(file, thread, chunk))
            return "bad samples";
        if ((chunk->kind == FORMAT_1_EVENT_NAMES && !convert_event_names(file, chunk)) ||
            (chunk->kind == FORMAT_1_EVENT_COUNTS && !convert_event_counts(file, thread, chunk)))
            return "bad counts of events";
    }
    return NULL;
}
