#include "runtime/output/threads.h"

#include "runtime/record/counters.h"
#include "runtime/record/frames.h"
#include "runtime/record/stacks.h"

#include <string.h>

uint32_t written_nodes, written_stacks;
unsigned stranded_calls;

static void write_module(Output *output, const Module *module)
{
    bool is_kept = module_is_users(module) && !module->is_deleted;
    ProfileModule record = {(module->is_program ? MODULE_PROGRAM : 0) |
                                (module->is_plain ? MODULE_PLAIN : 0) |
                                (module->is_deleted ? MODULE_DELETED : 0),
                            0, module->modified_unix_ns};
    output_begin_chunk(output, CHUNK_MODULE, sizeof record);
    output_write(output, &record, sizeof record);
    output_write_text(output, !is_kept ? "" : *module->key ? module->key : "unknown");
    output_write_text(output, module->path);
    output_end_chunk(output);
}

static void write_metric(Output *output, const Metric *metric)
{
    ProfileMetric record = {metric->flags, 0};
    output_begin_chunk(output, CHUNK_METRIC, sizeof record);
    output_write(output, &record, sizeof record);
    output_write_text(output, metric->name);
    output_write_text(output, metric->unit);
    output_end_chunk(output);
}

void writing_catch_up(Writing *writing)
{
    for (const Module *module = modules_first(); module; module = module->next) {
        if (module->number == writing->modules) {
            write_module(writing->output, module);
            writing->modules++;
        }
    }
    for (const Metric *metric = metrics_first(); metric; metric = metric->next) {
        if (metric->number == writing->metrics) {
            write_metric(writing->output, metric);
            writing->metrics++;
        }
    }
}

void writing_add_values(Writing *writing, ProfileValueScope scope, uint32_t index,
                        const Value *values)
{
    for (const Value *value = values; value; value = value->next) {
        const Metric *metric = value->metric;
        ProfileValue record = {metric->number, scope, index, value->amount};
        if (metric->is_listed && metric->number < writing->metrics &&
            (record.value || metric->flags & METRIC_OPTIONAL))
            output_write(writing->output, &record, sizeof record);
    }
}

static void add_value(Writing *writing, ProfileValueScope scope, uint32_t index, Metric *metric,
                      uint64_t amount)
{
    writing_add_values(writing, scope, index, &(Value){NULL, metric, amount});
}

static bool has_name(const Node *node)
{
    return node->target == node && node->callee.name;
}

// In the order in which the nodes, and then the stacks, take their numbers.
static void write_names(Output *output, const Thread *thread)
{
    TABLE_FOR_EACH (const Node, node, &thread->tree.nodes, written_nodes) {
        if (has_name(node))
            output_text_chunk(output, CHUNK_NAME, node->callee.name);
    }
    TABLE_FOR_EACH (const Stack, stack, &thread->stacks, written_stacks) {
        if (stack->name)
            output_text_chunk(output, CHUNK_NAME, stack->name);
    }
}

static ProfileNode node_record(uint32_t parent, uint32_t target, ProfileNodeKind kind)
{
    return (ProfileNode){parent, target, kind, .module = PROFILE_NONE, .name = PROFILE_NONE};
}

static void set_function(ProfileNode *record, const Function *function)
{
    record->module = function->module->number;
    record->address = function->address - function->module->bias;
}

static void write_node(Writing *writing, const Node *node)
{
    ProfileNode record = node_record(node->parent ? node->parent->entry.index : 0,
                                     node->target->entry.index, node->callee.kind);
    record.flags = node->site == SITE_COUNTED  ? NODE_COUNTED
                   : node->site == SITE_FOLDED ? NODE_FOLDED
                                               : 0;
    record.timed_calls = node->timed_calls;
    record.timed_ns = output_ticks_to_ns(writing->output, node->timed_ticks);
    record.calls = node->calls;
    if (has_name(node)) {
        record.name = writing->names++;
    } else if (node->target == node && node->callee.function) {
        set_function(&record, node->callee.function);
    } else if (node->site_module) {
        record.module = node->site_module->number;
        record.address = node->site - 1 - node->site_module->bias;
    }
    output_write(writing->output, &record, sizeof record);
}

// Calls that the tree does not have yet become further nodes. These return the number of the next.
static uint32_t write_counted(Writing *writing, Node *path, const Function *function,
                              uint64_t calls, uint32_t index)
{
    if (!calls || path->entry.index >= written_nodes ||
        function->module->number >= writing->modules)
        return index;
    const Node *ancestor = tree_find_ancestor(path, (uintptr_t)function);
    ProfileNode record = node_record(path->entry.index, index, NODE_FUNCTION);
    ProfileNode site =
        node_record(record.parent, ancestor ? ancestor->entry.index : index, NODE_FUNCTION);
    set_function(&record, function);
    if (!ancestor)
        output_write(writing->output, &record, sizeof record);
    site.flags = NODE_COUNTED;
    site.calls = calls;
    output_write(writing->output, &site, sizeof site);
    return index + (ancestor ? 1 : 2);
}

static uint32_t write_block(Writing *writing, const CounterBlock *block, uint32_t index)
{
    const uint64_t *counters = block->counters;
    Node *path = block->path;
    for (uint32_t i = 0, size = counters && path ? counters_size() : 0; i < size; i++)
        index = write_counted(writing, path, counters_function(i), counters[i], index);
    return index;
}

static void write_stranded(Writing *writing, const Thread *thread, uint32_t index)
{
    for (unsigned i = 0; i < stranded_calls; i++) {
        const DeferredCall *call = &thread->memory->deferred[i];
        const Function *function = functions_find(call->key, call->module);
        Function unseen = {.module = call->module, .address = call->site - 1};
        if (!function || function->state != FUNCTION_DOUBLED)
            index = write_counted(writing, thread->path, function ? function : &unseen, call->calls,
                                  index);
    }
}

static void write_nodes(Writing *writing, const Thread *thread)
{
    output_begin_chunk(writing->output, CHUNK_NODES, sizeof(ProfileNode));
    TABLE_FOR_EACH (const Node, node, &thread->tree.nodes, written_nodes) {
        write_node(writing, node);
    }
    uint32_t index = written_nodes;
    for (unsigned i = 0; i < MOST_COUNTER_BLOCKS && !thread->has_ended; i++)
        index = write_block(writing, &thread->memory->blocks[i], index);
    if (thread == thread_current())
        write_stranded(writing, thread, index);
    output_end_chunk(writing->output);
}

static void write_stacks(Writing *writing, const Thread *thread)
{
    output_begin_chunk(writing->output, CHUNK_STACKS, sizeof(ProfileStack));
    const ProfileStack empty = {.node = PROFILE_NONE, .module = PROFILE_NONE, .name = PROFILE_NONE};
    if (!written_stacks)
        output_write(writing->output, &empty, sizeof empty);
    TABLE_FOR_EACH (const Stack, stack, &thread->stacks, written_stacks) {
        const Module *module = stack->module;
        ProfileStack record = empty;
        record.parent = stack->parent ? stack->parent->entry.index : 0;
        record.flags = stack->flags;
        if (stack->node)
            record.node = stack->node->entry.index;
        if (stack->name)
            record.name = writing->names++;
        if (module)
            record.module = module->number;
        if (module && module == stack->origin) {
            record.function = stack->function && !stack->node ? stack->function - module->bias : 0;
            record.address = stack->address ? stack->address - module->bias : 0;
        }
        output_write(writing->output, &record, sizeof record);
    }
    output_end_chunk(writing->output);
}

// The owner of a thread that still runs has yet to be charged with its current stretch.
static void add_open_stretch(Writing *writing, const Thread *thread)
{
    const Node *owner = thread->owner;
    if (thread->has_ended || owner->entry.index >= written_nodes)
        return;
    Moment now = writing->output->now;
    uint64_t ns = output_ticks_to_ns(writing->output, elapsed(thread->last_tick, now.ticks));
    uint64_t off = usage_pending_off_ns(thread, now);
    add_value(writing, VALUE_OF_NODE, owner->entry.index, &metric_owned, ns);
    add_value(writing, VALUE_OF_NODE, owner->entry.index, &metric_blocked, off < ns ? off : ns);
    add_value(writing, VALUE_OF_THREAD, 0, &metric_blocked, off);
}

static void write_values(Writing *writing, const Thread *thread)
{
    output_begin_chunk(writing->output, CHUNK_VALUES, sizeof(ProfileValue));
    writing_add_values(writing, VALUE_OF_THREAD, 0, thread->values);
    TABLE_FOR_EACH (const Node, node, &thread->tree.nodes, written_nodes) {
        add_value(writing, VALUE_OF_NODE, node->entry.index, &metric_owned,
                  output_ticks_to_ns(writing->output, node->owned_ticks));
        writing_add_values(writing, VALUE_OF_NODE, node->entry.index, node->values);
    }
    add_open_stretch(writing, thread);
    TABLE_FOR_EACH (const Stack, stack, &thread->stacks, written_stacks) {
        writing_add_values(writing, VALUE_OF_STACK, stack->entry.index, stack->values);
    }
    output_end_chunk(writing->output);
}

static void write_event(Output *output, TraceEvent event)
{
    ProfileEvent record = {.node = event.node};
    // From the end, not the length, so that rounding cannot push a call out of its caller.
    uint64_t start = elapsed(process.start.ticks, event.start);
    record.start_ns = output_ticks_to_ns(output, start);
    record.duration_ns = output_ticks_to_ns(output, start + event.ticks) - record.start_ns;
    if (event.node < written_nodes)
        output_write(output, &record, sizeof record);
}

static void write_events(Output *output, const Thread *thread)
{
    output_begin_chunk(output, CHUNK_EVENTS, sizeof(ProfileEvent));
    uint32_t count = __atomic_load_n(&thread->trace.count, __ATOMIC_ACQUIRE);
    for (uint32_t i = 0; i < count; i++)
        write_event(output, thread->trace.events[i]);
    // The calls that are still going on. Only a thread's own stack of frames holds still.
    for (const Frame *frame = thread->top; thread == thread_current() && frame > thread->frames;
         frame--) {
        uint64_t start = frame->timed.start, ticks = elapsed(start, output->now.ticks);
        if (frame->state == FRAME_TIMED)
            write_event(output, (TraceEvent){start, ticks, frame->node->entry.index});
    }
    output_end_chunk(output);
}

static void write_heading(Output *output, const Thread *thread)
{
    ProfileThread record = {
        .number = thread->number,
        .threads = thread->threads,
        .flags = thread->flags | (thread->tree.has_folded ? THREAD_PATHS_FOLDED : 0),
        .samples = thread->samples,
        .overhead_ns = output_ticks_to_ns(output, thread->overhead_ticks),
        .shortest_event_ns = output_ticks_to_ns(output, thread->trace.shortest_ticks),
    };
    char name[THREAD_NAME_SIZE];
    if (thread->has_ended)
        memcpy(name, thread->name, sizeof name);
    else
        thread_read_name(thread, name);
    output_begin_chunk(output, CHUNK_THREAD, sizeof record);
    output_write(output, &record, sizeof record);
    output_write_text(output, name);
    output_end_chunk(output);
}

void writing_add_thread(Writing *writing, const Thread *thread)
{
    // In this order, all that one of them refers to is among the others.
    written_stacks = table_size(&thread->stacks);
    written_nodes = table_size(&thread->tree.nodes);
    metrics_list(&metric_owned);
    metrics_list(&metric_blocked);
    writing_catch_up(writing);
    write_names(writing->output, thread);
    write_heading(writing->output, thread);
    write_nodes(writing, thread);
    write_stacks(writing, thread);
    write_values(writing, thread);
    if (trace_is_on)
        write_events(writing->output, thread);
}
