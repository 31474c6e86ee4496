#include "loops/annotation.h"

#include "binary/names.h"
#include "binary/symbols.h"
#include "profile/names.h"

#include <string.h>

static void line_free(void *data)
{
    SourceLine *line = data;
    g_clear_pointer(&line->loops, g_ptr_array_unref);
    g_free(line);
}

static void loop_free(void *data)
{
    SourceLoop *loop = data;
    g_ptr_array_unref(loop->children);
    g_free(loop);
}

static void file_free(void *data)
{
    SourceFile *file = data;
    g_clear_pointer(&file->outline, g_array_unref);
    g_hash_table_unref(file->lines);
    g_ptr_array_unref(file->routines);
    g_ptr_array_unref(file->loops);
    g_free(file);
}

SourceFile *annotation_file(Annotation *annotation, const char *interned_path)
{
    SourceFile *file = g_hash_table_lookup(annotation->files, interned_path);
    if (!file) {
        file = g_new0(SourceFile, 1);
        file->path = interned_path;
        file->lines = g_hash_table_new_full(NULL, NULL, NULL, line_free);
        file->routines = g_ptr_array_new_with_free_func(g_free);
        file->loops = g_ptr_array_new_with_free_func(loop_free);
        g_hash_table_insert(annotation->files, (char *)interned_path, file);
    }
    return file;
}

SourceFile *annotation_twin_file(Annotation *annotation, const SourceFile *file, const char *name)
{
    g_autofree char *key = g_strconcat(name, " in ", file->path, NULL);
    SourceFile *twin = annotation_file(annotation, g_intern_string(key));
    twin->path = file->path;
    twin->checksum = file->checksum;
    twin->has_versions = file->has_versions;
    twin->is_twin = true;
    return twin;
}

SourceLine *source_file_line(const SourceFile *file, unsigned number)
{
    return g_hash_table_lookup(file->lines, GUINT_TO_POINTER(number));
}

SourceLine *source_file_add_line(SourceFile *file, unsigned number)
{
    SourceLine *line = source_file_line(file, number);
    if (!line)
        g_hash_table_insert(file->lines, GUINT_TO_POINTER(number), line = g_new0(SourceLine, 1));
    return line;
}

Routine *annotation_routine(Annotation *annotation, SourceFile *file, unsigned line,
                            const char *name)
{
    g_autofree char *key = g_strdup_printf("%p %u %s", (void *)file, name ? 0 : line, name ?: "");
    Routine *routine = g_hash_table_lookup(annotation->routines, key);
    if (!routine) {
        routine = g_new(Routine, 1);
        *routine = (Routine){.file = file, .first_line = line, .last_line = line};
        g_ptr_array_add(file->routines, routine);
        g_hash_table_insert(annotation->routines, g_steal_pointer(&key), routine);
    }
    return routine;
}

uint64_t annotation_unplaced_ns(const Annotation *annotation, const Function *function)
{
    FunctionKind kind = function->kind;
    bool runs = kind == KIND_FUNCTION || kind == KIND_INLINED || kind == KIND_LIBRARY ||
                kind == KIND_KERNEL || kind == KIND_UNPLACED;
    uint64_t ns = runs ? function->cost.self_ns : 0;
    return ns - MIN(ns, annotation->placed_ns[function->index]);
}

static bool has_remark_inside(const SourceLoop *loop)
{
    for (guint i = 0; i < loop->children->len; i++) {
        const SourceLoop *child = loop->children->pdata[i];
        if (child->remark.kind || has_remark_inside(child))
            return true;
    }
    return false;
}

const Remark *loop_remark(const SourceLoop *loop)
{
    RemarkKind kind = loop->remark.kind;
    return kind >= REMARK_VECTORISED || (kind && !has_remark_inside(loop)) ? &loop->remark : NULL;
}

const char *loop_form(const SourceLoop *loop)
{
    if (!loop->is_array_expression)
        return NULL;
    return source_file_line(loop->file, loop->first_line)->copy_starts ? "array copy"
                                                                       : "array expression";
}

static bool has_symbol(const Function *function, const char *linker_name)
{
    Symbols *symbols =
        function->kind == KIND_FUNCTION && function->module ? function->module->symbols : NULL;
    const Symbol *symbol = symbols ? symbols_find(symbols, function->address) : NULL;
    return symbol && strcmp(symbol->linker_name, linker_name) == 0;
}

// Only the debug information has the name of a Fortran main program or of clang's OpenMP body.
static const char *name_from_profile(const Profile *profile, const Routine *routine)
{
    for (guint i = 0; i < profile->functions->len; i++) {
        const Function *function = profile->functions->pdata[i];
        FunctionSource source = function_source(function);
        // gfortran's helpers have the line of the program too.
        if (routine->is_fortran && *function->name == '_')
            continue;
        bool is_in_file = g_strcmp0(source.file, routine->file->path) == 0;
        if ((is_in_file && source.line == routine->first_line) ||
            ((is_in_file || routine->is_fortran) && has_symbol(function, routine->linker_name)))
            return function->name;
    }
    return NULL;
}

const char *routine_name(Annotation *annotation, Routine *routine)
{
    const char *linker_name = routine->linker_name;
    if (!routine->name &&
        (name_is_fortran_main(linker_name) || name_is_anonymous_openmp(linker_name)))
        routine->name = name_from_profile(annotation->profile, routine);
    g_autofree char *name =
        routine->name ? g_strdup(routine->name) : name_in_source(linker_name, routine->is_fortran);
    g_autofree char *general =
        routine->has_instances && strchr(name, '<') ? function_name_abridged(name, 0, false) : NULL;
    routine->has_instances = false;
    return routine->name = g_string_chunk_insert_const(annotation->strings, general ?: name);
}

Annotation *annotation_new(Profile *profile)
{
    Annotation *annotation = g_new(Annotation, 1);
    *annotation = (Annotation){
        .profile = profile,
        .files = g_hash_table_new_full(NULL, NULL, NULL, file_free),
        .placed_ns = g_new0(uint64_t, profile->functions->len),
        .nests = g_ptr_array_new(),
        .routines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .strings = g_string_chunk_new(1 << 12),
    };
    return annotation;
}

void annotation_free(Annotation *annotation)
{
    g_hash_table_unref(annotation->files);
    g_hash_table_unref(annotation->routines);
    g_ptr_array_unref(annotation->nests);
    g_clear_pointer(&annotation->samples, g_ptr_array_unref);
    g_string_chunk_free(annotation->strings);
    g_free(annotation->placed_ns);
    g_free(annotation);
}
