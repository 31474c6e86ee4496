#include "loops/annotate_samples.h"

#include "binary/producer.h"
#include "binary/symbols.h"
#include "loops/graph/graph.h"
#include "loops/outline/source_file.h"
#include "profile/names.h"
#include "profile/samples.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    Annotation *annotation;
    // A name in the debug information -> SourceFile *; NULL if it is the system's.
    GHashTable *files;
} Joiner;

// With -fdebug-prefix-map a name may be relative, where the graphs have the whole path.
static const char *path_with_graphs(const Annotation *annotation, const char *relative)
{
    g_autofree char *end = g_canonicalize_filename(relative, "/");
    g_autoptr(GList) paths = g_hash_table_get_keys(annotation->files);
    const char *found = NULL;
    for (const GList *item = paths; item; item = item->next) {
        if (!g_str_has_suffix(item->data, end))
            continue;
        if (found)
            return NULL;
        found = item->data;
    }
    return found;
}

static SourceFile *find_file(Joiner *joiner, const char *name)
{
    void *file = NULL;
    if (g_hash_table_lookup_extended(joiner->files, name, NULL, &file))
        return file;
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    const char *known =
        g_path_is_absolute(name) ? NULL : path_with_graphs(joiner->annotation, name);
    if (!source_is_system(path))
        file = annotation_file(joiner->annotation, known ?: g_intern_string(path));
    g_hash_table_insert(joiner->files, (char *)name, file);
    return file;
}

static void add_to_nest(SourceLoop *loop, const Sample *sample, double part)
{
    uint64_t ns = (uint64_t)((double)sample->ns * part);
    for (; loop && loop->credited != sample; loop = loop->parent) {
        // The optimiser gives some code outside a loop the line of a statement in it.
        if (loop->counted && !loop->entries && !loop->iterations)
            continue;
        loop->time.ns += ns;
        loop->time.samples += (uint64_t)((double)sample->count * part + 0.5);
        loop->own_ns += sample->kind == SAMPLE_SELF && !sample->callee ? ns : 0;
    }
}

static void mark_nest(SourceLoop *loop, const Sample *sample)
{
    for (; loop; loop = loop->parent)
        loop->credited = sample;
}

// Loops side by side on one line share its time, by their iterations if those are known.
static void add_to_loops(const GPtrArray *loops, const Sample *sample, bool in_outlined)
{
    double whole = 0;
    for (guint i = 0; i < loops->len; i++)
        whole += 1 + (double)((SourceLoop *)loops->pdata[i])->iterations;
    for (guint i = 0; i < loops->len; i++) {
        SourceLoop *loop = loops->pdata[i];
        // The call that starts an OpenMP body may carry a line from within that body.
        if (loop->is_outlined && !in_outlined)
            continue;
        loop->shares_time |= loops->len > 1;
        add_to_nest(loop, sample, (1 + (double)loop->iterations) / whole);
    }
    for (guint i = 0; i < loops->len; i++)
        mark_nest(loops->pdata[i], sample);
}

static bool has_graph_at(const SourceFile *file, unsigned line)
{
    for (guint i = 0; file->checksum && !file->is_twin && i < file->routines->len; i++) {
        const Routine *routine = file->routines->pdata[i];
        if (line >= routine->first_line && line <= routine->last_line)
            return true;
    }
    return false;
}

// Without a graph, a function's extent is known only from its samples.
static void extend_routine(Joiner *joiner, SourceFile *file, const InlineFrame *frame,
                           SourcePlace definition)
{
    unsigned line = frame->place.line;
    if (has_graph_at(file, line))
        return;
    bool has_start = definition.file && definition.line && definition.line <= line &&
                     (file->is_twin || find_file(joiner, definition.file) == file);
    const char *name = frame->function ?: "?";
    Routine *routine = annotation_routine(
        joiner->annotation, file, has_start ? definition.line : line, has_start ? NULL : name);
    routine->has_instances |= routine->name && strcmp(routine->name, name) != 0;
    routine->name = routine->name ?: name;
    routine->first_line = MIN(routine->first_line, line);
    routine->last_line = MAX(routine->last_line, line);
}

// The file that gets the time of a function's first line. A template's instances are one function.
static SourceFile *file_of_first_line(Annotation *annotation, SourceFile *file, unsigned number,
                                      const char *function)
{
    SourceLine *line = source_file_add_line(file, number);
    g_autofree char *name = function_name_abridged(function, 0, false);
    if (!line->defines) {
        Routine *routine = annotation_routine(annotation, file, number, NULL);
        g_autofree char *graphed =
            routine->linker_name
                ? function_name_abridged(routine_name(annotation, routine), 0, false)
                : NULL;
        routine->name = routine->name ?: function;
        line->defines = g_intern_string(graphed && routine->last_line == number ? graphed : name);
    }
    return strcmp(line->defines, name) == 0 ? file : annotation_twin_file(annotation, file, name);
}

// Whether the module's file is the one that ran, but got its place later than its contents.
static bool was_copied(const Module *module)
{
    enum { LINKING_SECONDS = 2 };
    struct stat status;
    return stat(module->path, &status) == 0 &&
           (uint64_t)status.st_mtime == module->modified_unix_ns / 1000000000 &&
           status.st_ctime > status.st_mtime + LINKING_SECONDS;
}

static void note_build(SourceFile *file, const Sample *sample)
{
    const Module *module = sample->module;
    if (file->built_unix_ns && module->modified_unix_ns >= file->built_unix_ns)
        return;
    file->built_unix_ns = module->modified_unix_ns;
    file->was_copied = was_copied(module);
    file->producer = symbols_producer(module->symbols, sample->address);
}

static void add_own_time(SourceLine *line, const Sample *sample)
{
    static const char *const copiers[] = {"malloc", "free", "realloc", "memcpy", "memmove", NULL};
    line->self_ns += sample->ns;
    const Function *callee = sample->callee ? sample->callee->function : NULL;
    if (!callee || (callee->kind != KIND_LIBRARY && callee->kind != KIND_KERNEL))
        return;
    line->library_ns += sample->ns;
    if (callee->kind == KIND_KERNEL || g_strv_contains(copiers, callee->name))
        line->copying_ns += sample->ns;
}

// Time in the system's headers is the own time of the first line outside them.
static void add_sample(Joiner *joiner, const Sample *sample, const GArray *chain)
{
    Annotation *annotation = joiner->annotation;
    const Module *module = sample->module;
    const Symbol *symbol = symbols_find(module->symbols, sample->address);
    bool is_self = sample->kind == SAMPLE_SELF;
    bool has_line = false;
    for (guint i = 0; i < chain->len; i++) {
        const InlineFrame *frame = &g_array_index(chain, InlineFrame, i);
        has_line |= frame->place.line != 0;
        SourceFile *file =
            frame->place.file && frame->place.line ? find_file(joiner, frame->place.file) : NULL;
        if (!file)
            continue;
        SourcePlace definition =
            i + 1 == chain->len ? symbols_definition(module->symbols, symbol) : (SourcePlace){0};
        const SourceLine *shared = source_file_add_line(file, frame->place.line);
        if (definition.line == frame->place.line && frame->function &&
            !graph_is_outlined(symbol->linker_name))
            file = file_of_first_line(annotation, file, definition.line, frame->function);
        note_build(file, sample);
        SourceLine *line = source_file_add_line(file, frame->place.line);
        if (!line->credited)
            extend_routine(joiner, file, frame, definition);
        if (is_self) {
            add_own_time(line, sample);
            is_self = false;
        }
        if (line->credited == sample)
            continue;
        line->credited = sample;
        line->time.ns += sample->ns;
        line->time.samples += sample->count;
        if (shared->loops)
            add_to_loops(shared->loops, sample, graph_is_outlined(symbol->linker_name));
    }
    if (has_line && sample->kind == SAMPLE_SELF)
        annotation->placed_ns[sample->path->function->index] += sample->ns;
}

// gfortran makes up a `main` that calls the program, and gives it the line of a USE statement.
static GArray *frames_at(const Sample *sample)
{
    Symbols *symbols = sample->module->symbols;
    GArray *chain = symbols_inline_chain(symbols, sample->address);
    if (chain->len && strcmp(symbols_find(symbols, sample->address)->linker_name, "main") == 0 &&
        producer_options(symbols_producer(symbols, sample->address)).is_fortran)
        g_array_index(chain, InlineFrame, chain->len - 1).place.line = 0;
    return chain;
}

void annotate_samples(Annotation *annotation)
{
    const GPtrArray *samples = annotation->samples;
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    Joiner joiner = {annotation, files};

    // Samples are ordered by address, and many paths may share one.
    g_autoptr(GArray) chain = NULL;
    const Sample *previous = NULL;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = samples->pdata[i];
        if (!sample->module || !sample->module->symbols)
            continue;
        if (!previous || previous->module != sample->module ||
            previous->address != sample->address) {
            g_clear_pointer(&chain, g_array_unref);
            chain = frames_at(sample);
        }
        add_sample(&joiner, sample, chain);
        previous = sample;
    }
}
