#include "runtime/output/chunks.h"

#include "format/job_format.h"
#include "runtime/base/messages.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"
#include "runtime/code/modules.h"
#include "runtime/output/run.h"
#include "runtime/output/shares.h"
#include "runtime/record/frames.h"
#include "runtime/sources/sample/light.h"

#include <errno.h>
#include <string.h>
#include <sys/utsname.h>

typedef struct {
    Output *output;
    uint32_t modules, names; // how many have been written
    const Thread *thread;
    Shares shares;
} Writing;

static void write_text_chunk(Output *output, uint32_t kind, const char *text)
{
    output_begin_chunk(output, kind, 0);
    output_write_text(output, text);
    output_end_chunk(output);
}

static void write_process(Output *output, ProfileEnding ending, int signal)
{
    struct utsname system = {0};
    system_call(SYS_uname, &system);
    ProfileProcess record = {
        .start_unix_ns = process.start_unix_ns,
        .wall_ns = output->now.ns - process.start.ns,
        .pid = process.pid,
        .rank = run.rank,
        .ranks = run.ranks,
        .ending = ending,
        .signal = signal,
        .flags = process.flags | (light_was_used() ? PROCESS_LIGHT : 0),
    };
    output_begin_chunk(output, CHUNK_PROCESS, sizeof record);
    output_write(output, &record, sizeof record);
    output_write_text(output, process.program);
    output_write_text(output, system.nodename);
    output_end_chunk(output);
    for (Notice notice = 0; notice < NOTICE_COUNT; notice++) {
        if (notice_text(notice))
            write_text_chunk(output, CHUNK_NOTICE, notice_text(notice));
    }
}

// Those not yet written: another thread may have loaded one meanwhile.
static void write_new_modules(Writing *writing)
{
    for (const Module *module = modules_first(); module; module = module->next) {
        if (module->number < writing->modules)
            continue;
        ProfileModule record = {module->is_program, 0, module->modified_unix_ns};
        output_begin_chunk(writing->output, CHUNK_MODULE, sizeof record);
        output_write(writing->output, &record, sizeof record);
        output_write_text(writing->output, *module->key ? module->key : "unknown");
        output_write_text(writing->output, module->path);
        output_end_chunk(writing->output);
        writing->modules++;
    }
}

static bool is_named(const Node *node)
{
    return node->callee.kind != NODE_FUNCTION && node->callee.kind != NODE_ROOT;
}

// A function's address may be that of its PLT entry, or of a twin in another file.
static uint64_t address_in_file(const Callee *callee)
{
    const Module *module = callee->module;
    bool is_inside = callee->key >= module->begin && callee->key < module->end;
    return (is_inside ? callee->key : callee->site - 1) - module->bias;
}

static void write_nodes(Writing *writing)
{
    output_begin_chunk(writing->output, FORMAT_1_NODES, 0);
    for (uint32_t index = 0; index < writing->shares.size; index++) {
        const Node *node = writing->thread->tree.nodes[index];
        const Share *share = &writing->shares.of_node[node->index];
        Format1Node record = {
            .parent = node->parent ? node->parent->index : 0,
            .kind = node->callee.kind,
            .flags = node->flags | (light_has_switched_off(node) ? NODE_CALLS_AT_LEAST : 0),
            .samples = share->samples,
            .calls = node->slot->calls,
            .self_ns = share->self_ns,
            .bytes_out = node->bytes_out,
            .bytes_in = node->bytes_in,
        };
        if (node->callee.kind == NODE_FUNCTION) {
            record.owner = node->callee.module->number;
            record.address = address_in_file(&node->callee);
        } else if (is_named(node)) {
            record.owner = writing->names++;
        }
        output_write(writing->output, &record, sizeof record);
    }
    output_end_chunk(writing->output);
}

static void write_samples(Writing *writing)
{
    output_begin_chunk(writing->output, FORMAT_1_SAMPLES, 0);
    const Sample *sample = samples_first(&writing->thread->samples);
    for (; sample; sample = sample->next) {
        const Module *module = sample->module;
        if (!shares_cover(&writing->shares, sample) ||
            (module && module->number >= writing->modules))
            continue;
        Format1Sample record = {
            .node = sample->node->index,
            .kind = sample->kind,
            .module = module ? module->number : PROFILE_NONE,
            .count = sample->count,
            .address = module ? sample->address - module->bias : 0,
            .ns = shares_sample_ns(&writing->shares, sample),
        };
        output_write(writing->output, &record, sizeof record);
    }
    output_end_chunk(writing->output);
}

static void write_event(Writing *writing, TraceEvent event)
{
    Output *output = writing->output;
    ProfileEvent record = {.node = event.node};
    // From the end, not the length, so that rounding cannot push a call out of its caller.
    uint64_t start = elapsed(process.start.ticks, event.start);
    record.start_ns = output_ticks_to_ns(output, start);
    record.duration_ns = output_ticks_to_ns(output, start + event.ticks) - record.start_ns;
    if (event.node < writing->shares.size)
        output_write(output, &record, sizeof record);
}

static void write_events(Writing *writing)
{
    const Thread *thread = writing->thread;
    output_begin_chunk(writing->output, CHUNK_EVENTS, sizeof(ProfileEvent));
    uint32_t count = __atomic_load_n(&thread->trace.count, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; i < count; i++)
        write_event(writing, thread->trace.events[i]);
    // The calls that are still going on. Only a thread's own stack of frames holds still.
    const Frame *frame = thread == HOOK_STATE.thread ? HOOK_STATE.top : thread->frames;
    for (; frame > thread->frames; frame--) {
        uint64_t start = frame->timed.start, ticks = elapsed(start, writing->output->now.ticks);
        if (frame_is_timed(frame))
            write_event(writing, (TraceEvent){start, ticks, frame->slot->index});
    }
    output_end_chunk(writing->output);
}

static void write_counters(Writing *writing)
{
    static const uint64_t not_measured = COUNTER_NOT_MEASURED;
    output_begin_chunk(writing->output, CHUNK_COUNTERS, 0);
    for (uint32_t index = 0; index < writing->shares.size; index++) {
        const Node *node = writing->thread->tree.nodes[index];
        const uint64_t *counters = node->counters;
        for (unsigned i = 0; i < counter_readings_width(); i++)
            output_write(writing->output, counters ? &counters[i] : &not_measured,
                         sizeof(uint64_t));
    }
    output_end_chunk(writing->output);
}

static void write_thread(Writing *writing)
{
    Output *output = writing->output;
    const Thread *thread = writing->thread;
    write_new_modules(writing);
    for (uint32_t index = 0; index < writing->shares.size; index++) {
        const Node *node = writing->thread->tree.nodes[index];
        if (is_named(node))
            write_text_chunk(output, CHUNK_NAME, node->callee.name);
    }
    ProfileThread record = {
        .number = thread->number,
        .threads = thread->threads,
        .flags = thread->flags | (thread->tree.folded.child_count ? THREAD_PATHS_FOLDED : 0),
        .samples = thread->samples.taken,
        .overhead_ns = writing->shares.overhead_ns,
        .shortest_event_ns = output_ticks_to_ns(output, thread->trace.shortest_ticks),
    };
    output_begin_chunk(output, CHUNK_THREAD, sizeof record);
    output_write(output, &record, sizeof record);
    output_end_chunk(output);
    write_nodes(writing);
    write_samples(writing);
    if (trace_is_on)
        write_events(writing);
    if (counter_readings_width())
        write_counters(writing);
}

void chunks_write_all(Output *output, ProfileEnding ending, int signal)
{
    ProfileHeader header = {.version = FORMAT_1_VERSION};
    memcpy(header.magic, PROFILE_MAGIC, sizeof header.magic);
    output_write(output, &header, sizeof header);
    write_process(output, ending, signal);
    Writing writing = {.output = output};
    write_new_modules(&writing);
    SOURCES_CALL(write, output);
    for (writing.thread = threads_first(); writing.thread; writing.thread = writing.thread->next) {
        if (!shares_compute(&writing.shares, writing.thread, output->now)) {
            output->error = ENOMEM;
            return;
        }
        write_thread(&writing);
        shares_free(&writing.shares);
    }
    output_begin_chunk(output, CHUNK_END, 0);
    output_end_chunk(output);
}
