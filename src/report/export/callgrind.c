// The Callgrind format, version 1. Readers add up repeated entries, so each call path and each
// sample is written as it comes.
#include "binary/symbols.h"
#include "profile/samples.h"
#include "report/export/export.h"
#include "report/text.h"

#include <inttypes.h>

// The format has no field for it, so the mark goes where every reader shows it.
#define AT_LEAST_MARK " [call counts are lower bounds]"

// The format spells a name out once, with a number, and from then on gives only the number.
typedef struct {
    FILE *out;
    GHashTable *objects;     // path -> number
    GHashTable *files;       // path -> number
    GHashTable *functions;   // Function * -> number
    FunctionSource *sources; // by function
} Writer;

static void write_name(FILE *out, const char *key, GHashTable *numbers, const void *named,
                       const char *name, const char *mark)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, named));
    if (number) {
        fprintf(out, "%s=(%u)\n", key, number);
        return;
    }
    number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (void *)named, GUINT_TO_POINTER(number));
    g_autofree char *printable = text_printable(name);
    fprintf(out, "%s=(%u) %s%s\n", key, number, *g_strchug(printable) ? printable : "???", mark);
}

static const char *file_of(const Writer *writer, const Function *function)
{
    return writer->sources[function->index].file ?: "???";
}

// Makes `function` the one that costs are charged to or, given its caller, the one that is called.
static void write_function(const Writer *writer, const Function *function, const Function *caller)
{
    const char *object = function->module ? function->module->path : "???";
    const char *file = file_of(writer, function);
    write_name(writer->out, caller ? "cob" : "ob", writer->objects, object, object, "");
    // callgrind_annotate shortens the paths in fl= but not in cfi=, and then sees two functions.
    if (!caller || strcmp(file, file_of(writer, caller)) != 0)
        write_name(writer->out, caller ? "cfi" : "fl", writer->files, file, file, "");
    write_name(writer->out, caller ? "cfn" : "fn", writer->functions, function, function->name,
               function->cost.flags & COST_CALLS_AT_LEAST ? AT_LEAST_MARK : "");
}

// The line of `source` that a sample belongs to, or 0. What was inlined from a system header
// counts where it is called.
static unsigned sample_line(const Sample *sample, FunctionSource source)
{
    if (sample->kind != SAMPLE_SELF || !sample->module || !sample->module->symbols)
        return 0;
    g_autoptr(GArray) chain = symbols_inline_chain(sample->module->symbols, sample->address);
    if (chain->len == 0)
        return 0;
    unsigned own = 0;
    while (own + 1 < chain->len && g_strcmp0(g_array_index(chain, InlineFrame, own).function,
                                             sample->path->function->name) != 0)
        own++;
    SourcePlace place = g_array_index(chain, InlineFrame, own).place;
    return g_strcmp0(place.file, source.file) == 0 ? place.line : 0;
}

// Charges self time to lines. Returns how much of each path's time it has written.
static uint64_t *write_samples(const Writer *writer, Profile *profile)
{
    uint64_t *written = g_new0(uint64_t, profile->paths->len);
    g_autoptr(GPtrArray) samples = profile_read_samples(profile);
    for (unsigned i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        const CallPath *path = sample->path;
        unsigned line = sample_line(sample, writer->sources[path->function->index]);
        if (line == 0)
            continue;
        uint64_t ns = MIN(sample->ns, path->cost.self_ns - written[path->index]);
        written[path->index] += ns;
        write_function(writer, path->function, NULL);
        fprintf(writer->out, "%u %" PRIu64 "\n", line, ns);
    }
    return written;
}

static void write_path(const Writer *writer, const CallPath *path, uint64_t self_ns)
{
    unsigned line = writer->sources[path->function->index].line;
    write_function(writer, path->function, NULL);
    fprintf(writer->out, "%u %" PRIu64 "\n", line, self_ns);
    for (const CallPath *call = path->first_child; call; call = call->next_sibling) {
        if (call->cost.calls == 0 && call->cost.total_ns == 0)
            continue;
        write_function(writer, call->function, path->function);
        // A call that began before a fork has time but no count in the child. After calls=0,
        // readers would take that time for the caller's own.
        fprintf(writer->out, "calls=%" PRIu64 " %u\n%u %" PRIu64 "\n", MAX(call->cost.calls, 1),
                writer->sources[call->function->index].line, line, call->cost.total_ns);
    }
}

bool callgrind_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    Profile *profile = report->profile;
    g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_autofree FunctionSource *sources = g_new(FunctionSource, profile->functions->len);
    for (unsigned i = 0; i < profile->functions->len; i++)
        sources[i] = function_source(profile->functions->pdata[i]);
    const Writer writer = {out, objects, files, functions, sources};

    g_autofree char *program = text_printable(profile->program);
    fprintf(out,
            "# callgrind format\nversion: 1\ncreator: " PACKAGE_STRING "\ncmd: %s\n"
            "positions: line\nevent: ns : Time in nanoseconds\nevents: ns\nsummary: %" PRIu64 "\n",
            program, profile->root->cost.total_ns);
    g_autofree uint64_t *written = write_samples(&writer, profile);
    for (const CallPath *path = profile->root; path; path = call_path_next(path, true))
        write_path(&writer, path, path->cost.self_ns - written[path->index]);
    return true;
}
