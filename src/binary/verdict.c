#include "binary/verdict.h"

#include "binary/elf_file.h"
#include "binary/loader.h"
#include "binary/recogniser.h"
#include "common/error.h"
#include "definition/definition.h"

static const char recorder_library[] = "libprofwrap.so";

// All that is learnt from one file, apart from the libraries that it needs.
typedef struct {
    Binary *binary;
    GPtrArray *findings;
    Coverage *coverage;
    bool has_sections;
    // What the reading depends on.
    const Recogniser *recogniser;
    const char *path;
    bool in_program;
} Reading;

struct Checker {
    Recogniser *recogniser;
    Loader *loader;
    GHashTable *libraries[2]; // path -> Reading, or NULL if unreadable; by Reading.in_program
};

// A file of the process: the checked one, or a library that it needs.
typedef struct Module {
    Dependent dependent;
    const Reading *reading;
} Module;

static void reading_free(Reading *reading)
{
    if (!reading)
        return;
    binary_free(reading->binary);
    g_ptr_array_unref(reading->findings);
    coverage_free(reading->coverage);
    g_free(reading);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

static void read_part(const Binary *binary, const BinaryContent *content, void *data)
{
    Reading *reading = data;
    bool is_member = !g_str_equal(binary->path, reading->path);
    reading->has_sections = content->elf && elf_nextscn(content->elf, NULL);
    Specimen specimen = {binary, content, reading->in_program, is_member ? binary->path : NULL};
    recogniser_examine(reading->recogniser, &specimen, reading->findings);
    coverage_add(reading->coverage, binary, content);
}

static Reading *read_file(const Checker *checker, const char *path, bool in_program, GError **error)
{
    g_autoptr(Reading) reading = g_new0(Reading, 1);
    reading->findings = findings_new();
    reading->coverage = coverage_new(path);
    reading->recogniser = checker->recogniser;
    reading->path = reading->coverage->path;
    reading->in_program = in_program;
    reading->binary = binary_visit(path, read_part, reading, error);
    return reading->binary ? g_steal_pointer(&reading) : NULL;
}

Checker *checker_new(GError **error)
{
    Recogniser *recogniser = recogniser_new(error);
    if (!recogniser)
        return NULL;
    Checker *checker = g_new(Checker, 1);
    checker->recogniser = recogniser;
    checker->loader = loader_new();
    for (int i = 0; i < 2; i++)
        checker->libraries[i] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)reading_free);
    return checker;
}

void checker_free(Checker *checker)
{
    if (!checker)
        return;
    for (int i = 0; i < 2; i++)
        g_hash_table_unref(checker->libraries[i]);
    loader_free(checker->loader);
    recogniser_free(checker->recogniser);
    g_free(checker);
}

static const Reading *read_library(Checker *checker, const char *path, bool in_program)
{
    void *reading;
    if (!g_hash_table_lookup_extended(checker->libraries[in_program], path, NULL, &reading)) {
        reading = read_file(checker, path, in_program, NULL);
        g_hash_table_insert(checker->libraries[in_program], g_strdup(path), reading);
    }
    return reading && ((Reading *)reading)->binary->dynamic ? reading : NULL;
}

static void add_module(GPtrArray *modules, const Reading *reading, const Dependent *loaded_by)
{
    Module module = {{reading->path, reading->binary->dynamic, loaded_by, NULL}, reading};
    g_ptr_array_add(modules, g_memdup2(&module, sizeof module));
}

// A profiler's library that was built for another MPI links, and then aborts the run.
static void compare_mpis(Finding *finding, const char *library_path, const Dynamic *user)
{
    const char *users = dynamic_needed_mpi(user);
    g_autoptr(Dynamic) library = finding && users ? dynamic_read_file(library_path) : NULL;
    const char *profilers = library ? dynamic_needed_mpi(library) : NULL;
    if (!profilers || g_str_equal(profilers, users))
        return;
    g_autofree char *problem = g_strdup_printf(
        "it uses the MPI of %s, but the profiler was built for that of %s", users, profilers);
    finding_set_problem(finding, problem, "build both with the same MPI");
}

static void add_library(Checker *checker, Verdict *verdict, GPtrArray *modules,
                        const Module *dependent, const char *name)
{
    bool is_system;
    g_autofree char *path = loader_find(checker->loader, &dependent->dependent, name, &is_system);
    if (!path)
        g_ptr_array_add(verdict->unfound, g_strdup(name));
    const char *owner = recogniser_library_owner(checker->recogniser, name);
    if (path && owner)
        compare_mpis(findings_lookup(verdict->findings, owner), path,
                     dependent->reading->binary->dynamic);
    // What a profiler's own library calls says nothing about the user's code.
    if (!path || owner || g_str_equal(name, recorder_library))
        return;
    const Reading *library = read_library(checker, path, verdict->binary->kind == BINARY_PROGRAM);
    if (!library)
        return;
    add_module(modules, library, &dependent->dependent);
    for (unsigned i = 0; i < library->findings->len; i++)
        findings_merge(verdict->findings, library->findings->pdata[i], name);

    const Coverage *coverage = library->coverage;
    bool is_marked = library->binary->marks->len > 0;
    bool is_ours = is_marked && coverage->instrumented + coverage->missing->len == 0;
    bool is_near = !dependent->dependent.loaded_by || dependent->reading->binary->marks->len > 0;
    if (is_marked ? !is_ours : !is_system && is_near)
        g_ptr_array_add(verdict->coverage, coverage_copy(coverage));
}

// Breadth first and once for each name, as the loader does.
static void add_libraries(Checker *checker, Verdict *verdict, const Reading *file,
                          const char *library_path)
{
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    add_module(modules, file, NULL);
    ((Module *)modules->pdata[0])->dependent.library_path = library_path;
    for (unsigned i = 0; i < modules->len; i++) {
        const Module *module = modules->pdata[i];
        const GPtrArray *needed = module->reading->binary->dynamic->needed;
        for (unsigned j = 0; j < needed->len; j++)
            if (g_hash_table_add(seen, needed->pdata[j]) &&
                !loader_is_toolchain_library(needed->pdata[j]))
                add_library(checker, verdict, modules, module, needed->pdata[j]);
    }
}

// The built-in profiler is known by its marks, which say more than signatures can.
static Finding *judge_builtin(const Checker *checker, const Verdict *verdict)
{
    unsigned instrumented = 0, unconnected = 0;
    for (unsigned i = 0; i < verdict->coverage->len; i++) {
        const Coverage *coverage = verdict->coverage->pdata[i];
        instrumented += coverage->instrumented;
        unconnected += coverage->unconnected;
    }
    if (instrumented + unconnected == 0 && !verdict->binary->linked)
        return NULL;
    const char *title = recogniser_title(checker->recogniser, PROFILER_BUILTIN);
    Finding *finding =
        finding_new(PROFILER_BUILTIN, title ? title : PROFILER_BUILTIN, STATE_RECORDS);
    if (instrumented + unconnected > 0)
        g_ptr_array_add(finding->evidence, g_strdup("has profwrap's marks"));
    if (verdict->binary->linked)
        g_ptr_array_add(finding->evidence, g_strdup("is linked with the recorder"));

    if (instrumented == 0 && unconnected > 0)
        finding_set_problem(finding, "it has hooks, but was linked without the recorder",
                            "link it under prof-wrap too");
    else if (instrumented == 0)
        finding_set_problem(finding, "it has the recorder, but no source file is instrumented",
                            "compile it under prof-wrap too, and check --include and --exclude");
    else if (g_ptr_array_find_with_equal_func(verdict->unfound, recorder_library, g_str_equal,
                                              NULL))
        finding_set_problem(finding, "it cannot start, as the recorder's library is not found",
                            "build it again with prof-wrap, or put the folder of libprofwrap.so "
                            "in LD_LIBRARY_PATH");
    return finding;
}

static Verdict *judge(Checker *checker, Reading *file, const char *library_path)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->binary = file->binary;
    verdict->findings = g_ptr_array_ref(file->findings);
    verdict->coverage = g_ptr_array_new_with_free_func((GDestroyNotify)coverage_free);
    verdict->unfound = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(verdict->coverage, coverage_copy(file->coverage));
    if (file->binary->dynamic)
        add_libraries(checker, verdict, file, library_path);
    file->binary = NULL;

    Finding *builtin = judge_builtin(checker, verdict);
    if (builtin)
        g_ptr_array_insert(verdict->findings, 0, builtin);
    else
        g_ptr_array_set_size(verdict->coverage, 0);
    recogniser_drop_replaced(checker->recogniser, verdict->findings);
    return verdict;
}

static bool can_judge(const Reading *file, GError **error)
{
    BinaryKind kind = file->binary->kind;
    if (kind == BINARY_DIRECTORY) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ISDIR,
                    "%s is a directory; name a program in it", file->path);
        return false;
    }
    if (kind == BINARY_SCRIPT || kind == BINARY_LIBTOOL_SCRIPT)
        return error_set(error, "%s is a script; name the compiled program that it runs",
                         file->path);
    if (!binary_has_code(file->binary))
        return error_set(error, "%s is not a program, library, object or archive", file->path);
    if (file->binary->dynamic && !file->has_sections)
        return error_set(error,
                         "%s has no section headers, as after sstrip or packing; check the file "
                         "that it was made from",
                         file->path);
    return true;
}

Verdict *checker_judge(Checker *checker, const char *path, GError **error)
{
    g_autoptr(Reading) file = read_file(checker, path, false, error);
    g_autoptr(Reading) script = NULL;
    if (file && file->binary->kind == BINARY_LIBTOOL_SCRIPT) {
        script = g_steal_pointer(&file);
        file = read_file(checker, script->binary->target, false, error);
        if (!file)
            g_prefix_error(error, "the libtool script %s: ", path);
    }
    if (!file || !can_judge(file, error))
        return NULL;
    return judge(checker, file, script ? script->binary->library_path : NULL);
}

Verdict *checker_judge_if_code(Checker *checker, const char *path, GError **error)
{
    g_autoptr(Reading) file = read_file(checker, path, false, error);
    if (!file || !binary_has_code(file->binary) || !can_judge(file, error))
        return NULL;
    return judge(checker, file, NULL);
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    binary_free(verdict->binary);
    g_ptr_array_unref(verdict->findings);
    g_ptr_array_unref(verdict->coverage);
    g_ptr_array_unref(verdict->unfound);
    g_free(verdict);
}

const Finding *verdict_find(const Verdict *verdict, const char *name)
{
    return findings_lookup(verdict->findings, name);
}

bool verdict_records(const Verdict *verdict, const char *name)
{
    if (name) {
        const Finding *finding = verdict_find(verdict, name);
        return finding && (finding->state == STATE_RECORDS || finding->state == STATE_USABLE);
    }
    for (unsigned i = 0; i < verdict->findings->len; i++)
        if (((const Finding *)verdict->findings->pdata[i])->state == STATE_RECORDS)
            return true;
    return false;
}
