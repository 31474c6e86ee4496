// Writes a run from a description, for tests that need known times or more ranks than can be run.
//
//     make-profile RUN-DIR PROGRAM [RANKS] <DESCRIPTION
//
// Functions are PROGRAM's symbols. With RANKS, each process is written as that many ranks. Lines:
//
//     process rank=0 ranks=2 wall=100     also pid, start, ending, signal, flags
//     thread overhead=5                   also flags, self (the time outside all functions)
//     main calls=1 self=10                a call path; also flags, out, in, samples
//      mpi:MPI_Send calls=3 out=24        a space more per level; also io:, wait:, region:
//     +0x1139                             below the line before; an address for a name
//     messages to=1 count=3 bytes=24      what the process sent to another rank
//     notice:TEXT
//
// Times are milliseconds. Names may have C escapes, and need \040 for a space. A path's samples
// all fall on its function's start, and in a traced process each path gets one event, which
// ends with that of its last callee.
#include "common/cli.h"
#include "format/job_format.h"
#include "format/profile_format.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const char *run_dir, *program;
static char *symbols_key;
static int copies;
static GHashTable *addresses;

// The process being described.
static ProfileProcess process;
static GByteArray *chunks;
static unsigned processes, threads, names;
static GArray *nodes;
static GArray *latest_at_depth;

static void add_chunk(GByteArray *bytes, uint32_t kind, const void *data, size_t size)
{
    static const guint8 zeros[8];
    ProfileChunk header = {.kind = kind, .size = size};
    g_byte_array_append(bytes, (const void *)&header, sizeof header);
    g_byte_array_append(bytes, data, size);
    g_byte_array_append(bytes, zeros, -size % 8);
}

static void add_chunk_with_texts(GByteArray *bytes, uint32_t kind, const void *data, size_t size,
                                 const char *first, const char *second)
{
    g_autoptr(GString) body = g_string_new_len(data, (gssize)size);
    g_string_append_printf(body, "%s%c%s", first, '\0', second);
    add_chunk(bytes, kind, body->str, body->len + 1);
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
    if (array->len)
        add_chunk(chunks, kind, array->data, array->len * g_array_get_element_size(array));
}

// Adds the events of a node's subtree, and returns the number of the node after that.
static uint32_t add_events(GArray *events, uint32_t node, uint64_t *clock_ns)
{
    const Format1Node *all = (const void *)nodes->data;
    uint64_t start_ns = *clock_ns;
    *clock_ns += all[node].self_ns;
    uint32_t next = node + 1;
    while (next < nodes->len && all[next].parent == node)
        next = add_events(events, next, clock_ns);
    ProfileEvent event = {node, 0, start_ns, *clock_ns - start_ns};
    if (node > 0)
        g_array_append_val(events, event);
    return next;
}

static void end_thread(void)
{
    g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(Format1Sample));
    g_autoptr(GArray) events = g_array_new(FALSE, FALSE, sizeof(ProfileEvent));
    for (uint32_t i = 1; i < nodes->len; i++) {
        const Format1Node *node = &g_array_index(nodes, Format1Node, i);
        Format1Sample sample = {i, SAMPLE_SELF, 0, node->samples, node->address, node->self_ns};
        if (node->samples)
            g_array_append_val(samples, sample);
    }
    if (nodes->len && process.flags & PROCESS_TRACED)
        add_events(events, 0, &(uint64_t){0});
    add_array(FORMAT_1_NODES, nodes);
    add_array(FORMAT_1_SAMPLES, samples);
    add_array(CHUNK_EVENTS, events);
    g_array_set_size(nodes, 0);
}

static void write_process(void)
{
    ProfileHeader header = {.version = FORMAT_1_VERSION};
    ProfileModule module = {.flags = MODULE_PROGRAM, .modified_unix_ns = g_get_real_time() * 1000};
    memcpy(header.magic, PROFILE_MAGIC, sizeof header.magic);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const void *)&header, sizeof header);
    add_chunk_with_texts(bytes, CHUNK_PROCESS, &process, sizeof process, program, "node");
    add_chunk_with_texts(bytes, CHUNK_MODULE, &module, sizeof module, symbols_key, program);
    g_byte_array_append(bytes, chunks->data, chunks->len);
    add_chunk(bytes, CHUNK_END, "", 0);
    g_autofree char *path = g_strdup_printf("%s/%u" PROFILE_SUFFIX, run_dir, process.pid);
    write_file(path, bytes->data, bytes->len);
}

static void end_process(void)
{
    end_thread();
    if (processes && !copies)
        write_process();
    for (int rank = 0; processes && rank < copies; rank++, process.pid++) {
        process.rank = rank;
        process.ranks = copies;
        write_process();
    }
    g_byte_array_set_size(chunks, 0);
    threads = names = 0;
}

static void begin_process(const char *line)
{
    end_process();
    process = (ProfileProcess){
        .start_unix_ns = ns_setting(line, "start", (double)g_get_real_time() / 1e3),
        .wall_ns = ns_setting(line, "wall", 0),
        .pid = setting(line, "pid", 100 + processes),
        .rank = setting(line, "rank", -1),
        .ranks = setting(line, "ranks", 0),
        .ending = setting(line, "ending", ENDING_EXIT),
        .signal = setting(line, "signal", 0),
        .flags = setting(line, "flags", 0),
    };
    processes++;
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
    add_chunk(chunks, CHUNK_THREAD, &thread, sizeof thread);
    Format1Node root = {.kind = NODE_ROOT, .self_ns = ns_setting(line, "self", 0)};
    g_array_append_val(nodes, root);
}

static void name_node(Format1Node *node, const char *name)
{
    static const char *const prefixes[] = {
        [NODE_MPI] = "mpi:", [NODE_IO] = "io:", [NODE_WAIT] = "wait:", [NODE_REGION] = "region:"};
    for (int kind = NODE_MPI; kind <= NODE_REGION; kind++) {
        if (g_str_has_prefix(name, prefixes[kind])) {
            name += strlen(prefixes[kind]);
            add_chunk(chunks, CHUNK_NAME, name, strlen(name) + 1);
            node->kind = kind;
            node->owner = names++;
            return;
        }
    }
    node->kind = NODE_FUNCTION;
    node->address = g_str_has_prefix(name, "0x")
                        ? strtoul(name, NULL, 16)
                        : GPOINTER_TO_SIZE(g_hash_table_lookup(addresses, name));
    if (!node->address)
        cli_fail("%s has no symbol %s", program, name);
}

static void add_node(const char *line)
{
    size_t indent = strspn(line, " +");
    size_t depth = *line == '+' ? latest_at_depth->len : indent;
    g_autofree char *escaped = g_strndup(line + indent, strcspn(line + indent, " "));
    g_autofree char *name = g_strcompress(escaped);
    Format1Node node = {
        .parent = depth ? g_array_index(latest_at_depth, uint32_t, depth - 1) : 0,
        .flags = setting(line, "flags", 0),
        .samples = setting(line, "samples", 0),
        .calls = setting(line, "calls", 1),
        .self_ns = ns_setting(line, "self", 0),
        .bytes_out = setting(line, "out", 0),
        .bytes_in = setting(line, "in", 0),
    };
    name_node(&node, name);
    g_array_set_size(latest_at_depth, depth);
    g_array_append_val(latest_at_depth, nodes->len);
    g_array_append_val(nodes, node);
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
        add_chunk(chunks, CHUNK_NOTICE, text, strlen(text) + 1);
    } else if (g_str_has_prefix(line, "messages ")) {
        ProfileMessages sent = {process.rank, setting(line, "to", 0), setting(line, "count", 1),
                                setting(line, "bytes", 0)};
        add_chunk(chunks, CHUNK_MESSAGES, &sent, sizeof sent);
    } else if (g_str_has_prefix(line, "thread")) {
        begin_thread(line);
    } else {
        if (!threads)
            begin_thread("");
        add_node(line);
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
    nodes = g_array_new(FALSE, FALSE, sizeof(Format1Node));
    latest_at_depth = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    read_program();

    g_autofree char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) > 0;)
        if (*g_strchomp(line))
            add_line(line);
    end_process();
    return EXIT_SUCCESS;
}
