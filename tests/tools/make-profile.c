// Writes a run from a description, for tests that need known times or more ranks than can be run.
//
//     make-profile RUN-DIR PROGRAM [RANKS] <DESCRIPTION
//
// Functions are PROGRAM's symbols. With RANKS, each process is written as that many ranks. Lines:
//
//     process rank=0 ranks=2 wall=100     also pid, start, ending, signal, flags, repeat, job, host
//     thread overhead=5 name=worker       also flags, and times outside all functions, as below
//     main calls=1 self=10                a timed call path; also flags, samples
//      mpi:MPI_Send calls=3 out=24 in=0   a space more per level; also io:, wait:, region:
//      other:copy kind=gpu                a kind of node that readers do not know
//      untimed:leaf self=4 samples=4      has hooks, but its time is its caller's until divided
//      plain:leaf calls=9                 has no hooks; with `calls`, a bare counter; also gap=1
//      lib:pow library=libm.so.6          a library's frame; "lib:" alone has no name
//      profiler:                          the profiler's frame
//     +0x1139                             below the line before; an address for a name
//     messages to=1 count=3 bytes=24      what the process sent to another rank
//     mpi from=5 until=95 step=9          its ProfileJob; also clock, clock_start
//     resident at=50 bytes=4096           its memory at that time
//     file name=/a read=5 write=2         the time of its calls on a file; one line a process
//     notice:TEXT
//
// These lines belong to the MPI call before them, and are its records of format/job_format.h:
//
//     sizes role=1 class=3 timed=9 time=4 shortest=0.1     also messages, bytes, peer, tag
//     lead-up class=2 calls=9 time=4                       the calls of one class of length,
//     lead-up class=2 line=1 time=30                       and the thread's Nth path before them
//     step number=0 useful=7
//     transfer at=3 peer=1 tag=0 bytes=8 received=1
//
// These belong to the latest path, and to its function's first line:
//
//     heap count=3 bytes=96               also peak, exit
//     waited lock=table time=5            for a variable or an address; also count, kind, flags
//     held lock=table time=5              while others waited; also taker=F
//     parallel body=F entries=2 work=9    also opener, number, threads, wall, critical, tasks
//
// Beside `self`, a path may have `system`, `blocked` and `preempted` time, and `faults`. Its frame
// is at its function's start, or at the address `at`. Any other metric is given as `#NAME=COUNT`,
// also on a process or thread, or as `@NAME=COUNT` if it is divided like time.
//
// A path's time lies evenly between `from` and `to`, if it has those. With `steps=5,5,7`, it is
// called in a loop whose steps take so long, from `from` on.
//
// In a wrapped call and outside all functions, `self` is time asleep, and `cpu` adds time running.
// Times are milliseconds. Names may have C escapes, and need \040 for a space. In a traced process
// each path gets one event, which ends with that of its last callee.
#include "common/cli.h"
#include "format/files_format.h"
#include "format/job_format.h"
#include "format/memory_format.h"
#include "format/profile_format.h"
#include "format/run_format.h"
#include "format/threads_format.h"
#include "runtime/sources/timeline/loop_sites.h"
#include "runtime/sources/timeline/slices.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// A described path, which has the stack of the same number.
typedef struct {
    uint32_t hooked, owner; // nodes
    bool is_timed;
    bool is_sampled; // of the timed line: whether samples must divide its time
    uint32_t timed_line;
    uint64_t self_ns, all_ns;
} Line;

static const char *run_dir, *program;
static char *host;
static GByteArray *chunks_after_stacks; // they follow the thread's nodes and stacks
static char *symbols_key;
static int copies;
static GHashTable *addresses;

// The process being described.
static ProfileProcess process;
static GByteArray *chunks;
static unsigned processes, threads, names, modules;
static GPtrArray *metrics;
static GArray *lines, *nodes, *stacks, *values;
static GArray *latest_at_depth, *resident;
static Slices *slices; // NULL if the thread has no time axis
static LoopSites loop_sites;

static void add_chunk(GByteArray *bytes, uint32_t kind, size_t record_size, const void *data,
                      size_t size)
{
    static const guint8 zeros[8];
    ProfileChunk header = {kind, record_size, size};
    g_byte_array_append(bytes, (const void *)&header, sizeof header);
    g_byte_array_append(bytes, data, size);
    g_byte_array_append(bytes, zeros, -size % 8);
}

// `second` may be NULL.
static void add_chunk_with_texts(GByteArray *bytes, uint32_t kind, const void *data, size_t size,
                                 const char *first, const char *second)
{
    g_autoptr(GString) body = g_string_append(g_string_new_len(data, (gssize)size), first);
    if (second)
        g_string_append_printf(body, "%c%s", '\0', second);
    add_chunk(bytes, kind, size, body->str, body->len + 1);
}

static void write_file(const char *path, const void *data, size_t size)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *dir = g_path_get_dirname(path);
    g_mkdir_with_parents(dir, 0777);
    // GLib 2.74 would leave the end of a longer file in place.
    remove(path);
    if (!g_file_set_contents_full(path, data, (gssize)size, 0, 0666, &error))
        cli_fail("%s", error->message);
}

static void read_program(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *listing = NULL, *content = NULL;
    gsize size;
    char *nm[] = {"nm", "--defined-only", (char *)program, NULL};
    if (!g_file_get_contents(program, &content, &size, &error) ||
        !g_spawn_sync(NULL, nm, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &listing, NULL, NULL,
                      &error))
        cli_fail("%s", error->message);
    symbols_key = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)content, size);
    g_autofree char *output_dir = g_path_get_dirname(run_dir);
    g_autofree char *copy = g_build_filename(output_dir, PROFILE_SYMBOLS_DIR, symbols_key, NULL);
    write_file(copy, content, size);

    addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char *line = strtok(listing, "\n"); line; line = strtok(NULL, "\n"))
        g_hash_table_insert(addresses, g_strdup((strrchr(line, ' ') ?: line) + 1),
                            GSIZE_TO_POINTER(strtoul(line, NULL, 16)));
}

// The caller frees it.
static char *text_setting(const char *line, const char *name, const char *unset)
{
    g_autofree char *key = g_strdup_printf(" %s=", name);
    const char *found = strstr(line, key);
    found = found ? found + strlen(key) : unset;
    g_autofree char *escaped = g_strndup(found, strcspn(found, " "));
    return g_strcompress(escaped);
}

static double setting(const char *line, const char *name, double unset)
{
    g_autofree char *key = g_strdup_printf(" %s=", name);
    const char *found = strstr(line, key);
    return found ? g_ascii_strtod(found + strlen(key), NULL) : unset;
}

static uint64_t ns_setting(const char *line, const char *name, double unset)
{
    return (uint64_t)(setting(line, name, unset) * 1e6);
}

static void add_array(uint32_t kind, GArray *array)
{
    size_t size = g_array_get_element_size(array);
    if (array->len)
        add_chunk(chunks, kind, size, array->data, array->len * size);
    g_array_set_size(array, 0);
}

static uint32_t add_name(const char *name)
{
    add_chunk_with_texts(chunks, CHUNK_NAME, "", 0, name, NULL);
    return names++;
}

static void add_value(const char *name, const char *unit, uint32_t flags, ProfileValueScope scope,
                      uint32_t index, uint64_t amount)
{
    unsigned number;
    if (!amount)
        return;
    if (!g_ptr_array_find_with_equal_func(metrics, name, g_str_equal, &number)) {
        number = metrics->len;
        g_ptr_array_add(metrics, g_strdup(name));
        ProfileMetric metric = {.flags = flags};
        add_chunk_with_texts(chunks, CHUNK_METRIC, &metric, sizeof metric, name, unit);
    }
    g_array_append_vals(values, &(ProfileValue){number, scope, index, amount}, 1);
}

static void add_other_values(const char *line, ProfileValueScope scope, uint32_t index)
{
    g_auto(GStrv) words = g_strsplit(line, " ", 0);
    for (char **word = words; *word; word++) {
        char *equals = strchr(*word, '=');
        if (!equals || !strchr("#@", **word))
            continue;
        *equals = '\0';
        uint32_t flags = g_str_has_prefix(*word + 1, "peak") ? METRIC_MAXIMUM : 0;
        add_value(*word + 1, "", **word == '@' ? METRIC_OF_OWNER | METRIC_OPTIONAL : flags, scope,
                  index, strtoull(equals + 1, NULL, 10));
    }
}

static Line *line_at(uint32_t index)
{
    return &g_array_index(lines, Line, index);
}

// Adds the events of a line's subtree, and returns the number of the line after that.
static uint32_t add_events(GArray *events, uint32_t line, uint64_t *clock_ns)
{
    uint64_t start_ns = *clock_ns;
    *clock_ns += line_at(line)->all_ns;
    uint32_t next = line + 1;
    while (next < lines->len && g_array_index(stacks, ProfileStack, next).parent == line)
        next = add_events(events, next, clock_ns);
    ProfileEvent event = {line_at(line)->hooked, 0, start_ns, *clock_ns - start_ns};
    if (line > 0 && line_at(line)->is_timed)
        g_array_append_val(events, event);
    return next;
}

static void keep_part(ProfileSlicePart part, void *parts)
{
    g_array_append_val((GArray *)parts, part);
}

static void keep_step(ProfileLoopStep step, void *steps)
{
    g_array_append_val((GArray *)steps, step);
}

static void add_time_axis(void)
{
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(ProfileSlicePart));
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ProfileLoopStep));
    ProfileTimeAxis axis = {slices_length_ns(slices), 0, process.wall_ns};
    slices_visit(slices, keep_part, parts);
    loop_sites_visit(&loop_sites, keep_step, steps);
    add_chunk(chunks, CHUNK_TIME_AXIS, sizeof axis, &axis, sizeof axis);
    add_array(CHUNK_SLICES, parts);
    add_array(CHUNK_LOOP_STEPS, steps);
    g_clear_pointer(&slices, g_free);
    loop_sites.count = 0;
}

static void end_thread(void)
{
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(ProfileEvent));
    for (uint32_t i = 0; i < lines->len; i++)
        if (line_at(line_at(i)->timed_line)->is_sampled)
            add_value(METRIC_USER, "ns", 0, VALUE_OF_STACK, i, line_at(i)->self_ns);
    if (lines->len && process.flags & PROCESS_TRACED)
        add_events(events, 0, &(uint64_t){0});
    add_array(CHUNK_NODES, nodes);
    add_array(CHUNK_STACKS, stacks);
    add_array(CHUNK_VALUES, values);
    add_array(CHUNK_EVENTS, events);
    g_byte_array_append(chunks, chunks_after_stacks->data, chunks_after_stacks->len);
    g_byte_array_set_size(chunks_after_stacks, 0);
    if (slices)
        add_time_axis();
    g_array_set_size(lines, 0);
}

static void write_process(void)
{
    ProfileHeader header = {.version = PROFILE_VERSION};
    ProfileModule module = {.flags = MODULE_PROGRAM, .modified_unix_ns = g_get_real_time() * 1000};
    memcpy(header.magic, PROFILE_MAGIC, sizeof header.magic);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const void *)&header, sizeof header);
    add_chunk_with_texts(bytes, CHUNK_PROCESS, &process, sizeof process, program, host);
    add_chunk_with_texts(bytes, CHUNK_MODULE, &module, sizeof module, symbols_key, program);
    g_byte_array_append(bytes, chunks->data, chunks->len);
    add_chunk(bytes, CHUNK_END, 0, "", 0);
    g_autofree char *path = g_strdup_printf("%s/%u" PROFILE_SUFFIX, run_dir, process.pid);
    write_file(path, bytes->data, bytes->len);
}

static void end_process(void)
{
    end_thread();
    add_array(CHUNK_RESIDENT, resident);
    if (processes && !copies)
        write_process();
    for (int rank = 0; processes && rank < copies; rank++, process.pid++) {
        process.rank = rank;
        process.ranks = copies;
        write_process();
    }
    g_byte_array_set_size(chunks, 0);
    g_ptr_array_set_size(metrics, 0);
    threads = names = 0;
    modules = 1;
}

static void begin_process(const char *line)
{
    // One reading for all processes: a pause of this tool must not pass for time between them.
    static double now_ms;
    now_ms = now_ms ?: (double)g_get_real_time() / 1e3;
    end_process();
    g_free(host);
    host = text_setting(line, "host", "node");
    process = (ProfileProcess){
        .start_unix_ns = ns_setting(line, "start", now_ms + processes * 1e-3),
        .wall_ns = ns_setting(line, "wall", 0),
        .pid = setting(line, "pid", 100 + processes),
        .rank = setting(line, "rank", -1),
        .ranks = setting(line, "ranks", 0),
        .ending = setting(line, "ending", ENDING_EXIT),
        .signal = setting(line, "signal", 0),
        .flags = setting(line, "flags", 0),
    };
    ProfileOrigin origin = {.job = setting(line, "job", 0), .repeat = setting(line, "repeat", 0)};
    add_chunk(chunks, CHUNK_ORIGIN, sizeof origin, &origin, sizeof origin);
    add_other_values(line, VALUE_OF_PROCESS, 0);
    processes++;
}

static void add_to_slices(const char *text, SliceEntry time)
{
    enum { PIECES = 4096 };
    uint64_t from_ns = ns_setting(text, "from", 0), to_ns = ns_setting(text, "to", 0);
    if (to_ns <= from_ns)
        return;
    slices = slices ?: g_new0(Slices, 1);
    time.ns /= PIECES;
    for (uint64_t piece = 1; piece <= PIECES; piece++)
        slices_add(slices, time, from_ns + (to_ns - from_ns) * piece / PIECES);
}

static void add_steps(const char *text, uint32_t site)
{
    g_autofree char *list = text_setting(text, "steps", "");
    g_auto(GStrv) steps = g_strsplit(list, ",", 0);
    StepTime call = {.start = ns_setting(text, "from", 0)}, first = call;
    for (unsigned i = 0; steps[i]; i++, call.start += call.duration) {
        call.duration = (uint64_t)(g_ascii_strtod(steps[i], NULL) * 1e6);
        if (i == 1)
            loop_sites_begin(&loop_sites, site, first, call);
        else if (i > 1)
            loop_sites_continue(&loop_sites, site, call, 0);
    }
}

// Adds a path's frame and its times.
static void add_times(const char *text, Line line, ProfileStack frame)
{
    uint32_t index = lines->len;
    uint64_t system_ns = ns_setting(text, "system", 0), samples = setting(text, "samples", 0);
    uint64_t blocked_ns = ns_setting(text, "blocked", 0);
    uint64_t preempted_ns = ns_setting(text, "preempted", 0);
    line.self_ns = ns_setting(text, "self", 0);
    bool is_wrapped = index && line.is_timed && !frame.address &&
                      g_array_index(nodes, ProfileNode, frame.node).kind <= NODE_WAIT;
    if (is_wrapped || !index) {
        blocked_ns += line.self_ns;
        line.self_ns = ns_setting(text, "cpu", 0);
    }
    line.all_ns = line.self_ns + system_ns + blocked_ns + preempted_ns;
    line.owner = line.is_timed ? line.hooked : line.owner;
    line.timed_line = line.is_timed ? index : line.timed_line;
    g_array_append_val(lines, line);
    g_array_append_val(stacks, frame);
    line_at(line.timed_line)->is_sampled |=
        samples || system_ns || (!line.is_timed && line.self_ns);
    add_value(METRIC_OWNED, "ns", 0, VALUE_OF_NODE, line.owner, line.all_ns);
    add_value(METRIC_PREEMPTED, "ns", 0, VALUE_OF_NODE, line.owner, preempted_ns);
    add_value(METRIC_BLOCKED, "ns", 0, line.is_timed ? VALUE_OF_NODE : VALUE_OF_STACK,
              line.is_timed ? line.owner : index, blocked_ns);
    add_to_slices(text, (SliceEntry){index, 0, line.self_ns + system_ns});
    add_to_slices(text, (SliceEntry){index, SLICE_WAITING, blocked_ns});
    add_steps(text, line.hooked);
    add_value(METRIC_SAMPLES, "", 0, VALUE_OF_STACK, index, samples);
    add_value(METRIC_SYSTEM, "ns", 0, VALUE_OF_STACK, index, system_ns);
    add_value(METRIC_PAGE_FAULTS, "", 0, VALUE_OF_STACK, index, setting(text, "faults", 0));
}

static void begin_thread(const char *line)
{
    end_thread();
    ProfileThread thread = {
        .number = threads++,
        .threads = 1,
        .flags = setting(line, "flags", 0),
        .overhead_ns = ns_setting(line, "overhead", 0),
    };
    g_autofree char *name = text_setting(line, "name", "");
    add_chunk_with_texts(chunks, CHUNK_THREAD, &thread, sizeof thread, name, NULL);
    g_array_append_vals(nodes, &(ProfileNode){.kind = NODE_ROOT}, 1);
    add_times(line, (Line){.is_timed = true}, (ProfileStack){.node = PROFILE_NONE});
    add_other_values(line, VALUE_OF_THREAD, 0);
}

static bool skip_prefix(const char **name, const char *prefix)
{
    bool has_it = g_str_has_prefix(*name, prefix);
    *name += has_it ? strlen(prefix) : 0;
    return has_it;
}

static uint64_t address_of(const char *name)
{
    uint64_t address = g_str_has_prefix(name, "0x")
                           ? strtoul(name, NULL, 16)
                           : GPOINTER_TO_SIZE(g_hash_table_lookup(addresses, name));
    if (!address)
        cli_fail("%s has no symbol %s", program, name);
    return address;
}

static void name_node(ProfileNode *node, const char *name, const char *text)
{
    enum { NODE_OTHER = 1000 };
    static const char *const prefixes[] = {
        [NODE_MPI] = "mpi:", [NODE_IO] = "io:", [NODE_WAIT] = "wait:", [NODE_REGION] = "region:"};
    node->kind = NODE_FUNCTION;
    for (int kind = NODE_MPI; kind <= NODE_REGION && node->kind == NODE_FUNCTION; kind++)
        if (skip_prefix(&name, prefixes[kind]))
            node->kind = kind;
    if (node->kind == NODE_FUNCTION && skip_prefix(&name, "other:")) {
        g_autofree char *kind_name = text_setting(text, "kind", "");
        ProfileKind kind = {.kind = node->kind = NODE_OTHER + nodes->len};
        add_chunk_with_texts(chunks, CHUNK_KIND, &kind, sizeof kind, kind_name, NULL);
    }
    if (node->kind == NODE_FUNCTION)
        node->address = address_of(name);
    else
        node->name = add_name(name);
}

// Returns its number.
static uint32_t add_node(const char *text, const char *name, uint32_t parent, bool is_timed)
{
    uint32_t index = nodes->len;
    ProfileNode node = {.parent = parent,
                        .target = index,
                        .flags = setting(text, "flags", 0),
                        .calls = setting(text, "calls", 1)};
    node.timed_calls = is_timed ? node.calls : 0;
    name_node(&node, name, text);
    g_array_append_val(nodes, node);
    add_value(METRIC_BYTES_OUT, "bytes", 0, VALUE_OF_NODE, index, setting(text, "out", 0));
    add_value(METRIC_BYTES_IN, "bytes", 0, VALUE_OF_NODE, index, setting(text, "in", 0));
    add_other_values(text, VALUE_OF_NODE, index);
    return index;
}

static void add_counted_site(const char *text, const char *name, uint32_t parent)
{
    ProfileNode site = {.parent = parent,
                        .target = add_node(" calls=0", name, parent, false),
                        .kind = NODE_FUNCTION,
                        .flags = NODE_COUNTED,
                        .module = PROFILE_NONE,
                        .calls = setting(text, "calls", 0)};
    g_array_append_val(nodes, site);
}

static uint32_t add_library(const char *text)
{
    g_autofree char *path = text_setting(text, "library", "libc.so.6");
    ProfileModule module = {.flags = MODULE_PLAIN};
    add_chunk_with_texts(chunks, CHUNK_MODULE, &module, sizeof module, "", path);
    return modules++;
}

static void add_path(const char *text)
{
    size_t indent = strspn(text, " +");
    size_t depth = *text == '+' ? latest_at_depth->len : indent;
    g_autofree char *escaped = g_strndup(text + indent, strcspn(text + indent, " "));
    g_autofree char *word = g_strcompress(escaped);
    const char *name = word;
    ProfileStack frame = {.parent = depth ? g_array_index(latest_at_depth, uint32_t, depth - 1) : 0,
                          .node = PROFILE_NONE,
                          .name = PROFILE_NONE};
    Line line = *line_at(frame.parent);
    line.is_timed = line.is_sampled = false;
    if (skip_prefix(&name, "profiler:")) {
        frame.flags = STACK_PROFILER;
    } else if (skip_prefix(&name, "lib:")) {
        frame.module = add_library(text);
        frame.name = *name ? add_name(name) : PROFILE_NONE;
    } else if (skip_prefix(&name, "plain:")) {
        frame.address = frame.function = address_of(name);
        frame.flags = setting(text, "gap", 0) > 0 ? STACK_GAP : 0;
        if (setting(text, "calls", 0) > 0)
            add_counted_site(text, name, line.hooked);
    } else {
        line.is_timed = !skip_prefix(&name, "untimed:");
        line.hooked = frame.node = add_node(text, name, line.hooked, line.is_timed);
        frame.flags = line.is_timed ? STACK_TIMED : 0;
        frame.address = g_array_index(nodes, ProfileNode, frame.node).address;
        frame.module = frame.address ? 0 : PROFILE_NONE;
    }
    frame.address = setting(text, "at", (double)frame.address);
    if (frame.node == PROFILE_NONE)
        add_other_values(text, VALUE_OF_STACK, stacks->len);
    g_array_set_size(latest_at_depth, depth);
    g_array_append_val(latest_at_depth, stacks->len);
    add_times(text, line, frame);
}

#define ADD_RECORD(bytes, kind, Type, ...)                                                         \
    add_chunk(bytes, kind, sizeof(Type), &(Type){__VA_ARGS__}, sizeof(Type))

// False if the line is of another kind.
static bool add_mpi_line(const char *line)
{
    uint32_t node = nodes->len - 1, class = setting(line, "class", 0);
    uint32_t peer = setting(line, "peer", PROFILE_NONE);
    if (g_str_has_prefix(line, "mpi "))
        ADD_RECORD(chunks, CHUNK_JOB, ProfileJob, JOB_FINALIZED, .clock = setting(line, "clock", 0),
                   ns_setting(line, "clock_start", 0), ns_setting(line, "from", 0),
                   ns_setting(line, "until", 0), ns_setting(line, "step", 0));
    else if (g_str_has_prefix(line, "sizes "))
        ADD_RECORD(chunks_after_stacks, CHUNK_MPI_SIZES, ProfileMpiSizes, node,
                   setting(line, "role", 0), class, setting(line, "messages", 0),
                   setting(line, "bytes", 0), setting(line, "timed", 0),
                   ns_setting(line, "time", 0), ns_setting(line, "shortest", 0), peer,
                   setting(line, "tag", 0));
    else if (g_str_has_prefix(line, "lead-up "))
        ADD_RECORD(chunks_after_stacks, CHUNK_MPI_LEAD_UPS, ProfileLeadUp, node, class,
                   setting(line, "line", PROFILE_NONE), 0, setting(line, "calls", 0),
                   ns_setting(line, "time", 0));
    else if (g_str_has_prefix(line, "step "))
        ADD_RECORD(chunks_after_stacks, CHUNK_MPI_STEPS, ProfileStep, setting(line, "number", 0),
                   ns_setting(line, "useful", 0), node, 0);
    else if (g_str_has_prefix(line, "transfer "))
        ADD_RECORD(chunks_after_stacks, CHUNK_MPI_TRANSFERS, ProfileTransfer,
                   ns_setting(line, "at", 0), setting(line, "bytes", 0), peer,
                   setting(line, "tag", 0), setting(line, "received", 0), 0);
    else
        return false;
    return true;
}

// False if the line is none of those that belong to the latest path.
static bool add_event(const char *line)
{
    uint32_t stack = stacks->len - 1;
    uint64_t address = g_array_index(stacks, ProfileStack, stack).address;
    uint32_t module = address ? 0 : PROFILE_NONE, flags = setting(line, "flags", 0);
    g_autofree char *lock = text_setting(line, "lock", ""), *body = text_setting(line, "body", "");
    if (g_str_has_prefix(line, "heap ")) {
        ProfileAllocations record = {stack,
                                     module,
                                     address,
                                     .count = setting(line, "count", 1),
                                     setting(line, "bytes", 0),
                                     setting(line, "peak", 0),
                                     setting(line, "exit", 0)};
        add_chunk(chunks_after_stacks, CHUNK_ALLOCATIONS, sizeof record, &record, sizeof record);
    } else if (*lock) {
        g_autofree char *taker = text_setting(line, "taker", "");
        address = *taker ? address_of(taker) : address;
        ProfileLockUse record = {stack,
                                 module,
                                 address,
                                 setting(line, "kind", LOCK_MUTEX),
                                 flags | (*line == 'h' ? LOCK_USE_HELD : 0),
                                 g_ascii_isdigit(*lock) ? PROFILE_NONE : 0,
                                 address_of(lock),
                                 setting(line, "count", 1),
                                 ns_setting(line, "time", 0)};
        add_chunk(chunks_after_stacks, CHUNK_LOCKS, sizeof record, &record, sizeof record);
    } else if (*body) {
        uint32_t team = setting(line, "threads", 2);
        ProfileParallel record = {stack,
                                  0,
                                  address_of(body),
                                  setting(line, "opener", 0),
                                  setting(line, "number", 0),
                                  flags,
                                  team,
                                  setting(line, "entries", 0),
                                  .wall_ns = ns_setting(line, "wall", 0),
                                  .team_ns = ns_setting(line, "wall", 0) * team,
                                  .critical_ns = ns_setting(line, "critical", 0) * team,
                                  .work_ns = ns_setting(line, "work", 0),
                                  .tasks = setting(line, "tasks", 0)};
        add_chunk(chunks_after_stacks, CHUNK_OPENMP, sizeof record, &record, sizeof record);
    } else {
        return false;
    }
    return true;
}

static void add_file(const char *line)
{
    struct {
        ProfileFile record;
        char name[64];
    } file = {{.name_size = sizeof file.name,
               .calls = {1, 1},
               .ns = {ns_setting(line, "read", 0), ns_setting(line, "write", 0)}},
              ""};
    g_autofree char *name = text_setting(line, "name", "");
    g_strlcpy(file.name, name, sizeof file.name);
    add_chunk(chunks, CHUNK_FILES, sizeof file.record, &file, sizeof file);
}

static void add_line(const char *line)
{
    if (g_str_has_prefix(line, "process")) {
        begin_process(line);
        return;
    }
    if (!processes)
        begin_process("");
    if (g_str_has_prefix(line, "notice:")) {
        g_autofree char *text = g_strcompress(strchr(line, ':') + 1);
        add_chunk_with_texts(chunks, CHUNK_NOTICE, "", 0, text, NULL);
    } else if (g_str_has_prefix(line, "messages ")) {
        ProfileMessages sent = {process.rank, setting(line, "to", 0), setting(line, "count", 1),
                                setting(line, "bytes", 0)};
        add_chunk(chunks, CHUNK_MESSAGES, sizeof sent, &sent, sizeof sent);
    } else if (g_str_has_prefix(line, "resident ")) {
        ProfileResident reading = {ns_setting(line, "at", 0), setting(line, "bytes", 0)};
        g_array_append_val(resident, reading);
    } else if (g_str_has_prefix(line, "file ")) {
        add_file(line);
    } else if (g_str_has_prefix(line, "thread")) {
        begin_thread(line);
    } else if (!add_mpi_line(line)) {
        if (!threads)
            begin_thread("");
        if (!add_event(line))
            add_path(line);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        cli_fail("usage: make-profile RUN-DIR PROGRAM [RANKS] <DESCRIPTION");
    run_dir = argv[1];
    program = argv[2];
    copies = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 0;
    chunks = g_byte_array_new();
    chunks_after_stacks = g_byte_array_new();
    metrics = g_ptr_array_new_with_free_func(g_free);
    resident = g_array_new(FALSE, FALSE, sizeof(ProfileResident));
    lines = g_array_new(FALSE, FALSE, sizeof(Line));
    nodes = g_array_new(FALSE, FALSE, sizeof(ProfileNode));
    stacks = g_array_new(FALSE, FALSE, sizeof(ProfileStack));
    values = g_array_new(FALSE, FALSE, sizeof(ProfileValue));
    latest_at_depth = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    read_program();

    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        if (*g_strchomp(line))
            add_line(line);
    end_process();
    return EXIT_SUCCESS;
}
