#include "check/verdict.h"

#include "binary/elf_file.h"
#include "check/loader.h"
#include "check/recogniser.h"
#include "common/error.h"
#include "definition/definition.h"

static const char recorder_library[] = "libprofwrap.so";

// All that is learnt from one file, apart from the libraries that it needs.
typedef struct {
    Binary *binary;
    GPtrArray *detections;
    Coverage *coverage;
    bool has_sections;
    // What the reading depends on.
    const Recogniser *recogniser;
    const char *path;
    bool in_program;
} CheckedFile;

struct Checker {
    Recogniser *recogniser;
    DynamicLoader *loader;
    // By CheckedFile.in_program: path -> CheckedFile, or NULL if it is unreadable.
    GHashTable *libraries[2];
};

// A file of the process: the checked one, or a library that it needs.
typedef struct NeededFile {
    Dependent dependent;
    const CheckedFile *checked; // NULL for a profiler's library, or one that only it needs
    const char *profiler;       // then the profiler's name, and `dependent` owns its fields
} NeededFile;

static void checked_file_free(CheckedFile *checked)
{
    if (!checked)
        return;
    binary_free(checked->binary);
    g_ptr_array_unref(checked->detections);
    coverage_free(checked->coverage);
    g_free(checked);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckedFile, checked_file_free)

static void read_part(const Binary *binary, const BinaryContent *content, void *data)
{
    CheckedFile *checked = data;
    bool is_member = !g_str_equal(binary->path, checked->path);
    checked->has_sections = content->elf && elf_nextscn(content->elf, NULL);
    Specimen specimen = {binary, content, checked->in_program, is_member ? binary->path : NULL};
    recogniser_examine(checked->recogniser, &specimen, checked->detections);
    coverage_add(checked->coverage, binary, content);
}

static CheckedFile *read_file(const Checker *checker, const char *path, bool in_program,
                              GError **error)
{
    g_autoptr(CheckedFile) checked = g_new0(CheckedFile, 1);
    checked->detections = detections_new();
    checked->coverage = coverage_new(path);
    checked->recogniser = checker->recogniser;
    checked->path = checked->coverage->path;
    checked->in_program = in_program;
    checked->binary = binary_visit(path, read_part, checked, error);
    return checked->binary ? g_steal_pointer(&checked) : NULL;
}

Checker *checker_new(GError **error)
{
    Recogniser *recogniser = recogniser_new(error);
    if (!recogniser)
        return NULL;
    Checker *checker = g_new(Checker, 1);
    checker->recogniser = recogniser;
    checker->loader = loader_new(g_getenv("LD_LIBRARY_PATH"));
    for (int i = 0; i < 2; i++)
        checker->libraries[i] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                      (GDestroyNotify)checked_file_free);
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

static const CheckedFile *read_library(Checker *checker, const char *path, bool in_program)
{
    void *checked;
    if (!g_hash_table_lookup_extended(checker->libraries[in_program], path, NULL, &checked)) {
        checked = read_file(checker, path, in_program, NULL);
        g_hash_table_insert(checker->libraries[in_program], g_strdup(path), checked);
    }
    return checked && ((CheckedFile *)checked)->binary->dynamic ? checked : NULL;
}

static void add_loaded(GPtrArray *loaded, const CheckedFile *checked, const Dependent *loaded_by)
{
    NeededFile next = {{checked->path, checked->binary->dynamic, loaded_by, NULL}, checked, NULL};
    g_ptr_array_add(loaded, g_memdup2(&next, sizeof next));
}

static void add_profilers_library(GPtrArray *loaded, const char *path, const NeededFile *loaded_by,
                                  const char *profiler)
{
    Dynamic *dynamic = dynamic_read_file(path);
    if (!dynamic)
        return;
    NeededFile next = {{g_strdup(path), dynamic, &loaded_by->dependent, NULL}, NULL, profiler};
    g_ptr_array_add(loaded, g_memdup2(&next, sizeof next));
}

static void needed_file_free(NeededFile *file)
{
    if (file->profiler) {
        g_free((char *)file->dependent.path);
        dynamic_free((Dynamic *)file->dependent.dynamic);
    }
    g_free(file);
}

static void add_unfound(Verdict *verdict, const NeededFile *dependent, const char *name)
{
    g_ptr_array_add(verdict->unfound, g_strdup(name));
    Detection *detection =
        dependent->profiler ? detections_lookup(verdict->detections, dependent->profiler) : NULL;
    if (!detection)
        return;
    g_autofree char *problem = g_strdup_printf(
        "it cannot start, as %s is not found, which %s needs", name, dependent->dependent.path);
    detection_set_problem(detection, problem,
                          "link it again with prof-wrap, or put that library's folder in "
                          "LD_LIBRARY_PATH");
}

// A profiler's library that was built for another MPI links, and then aborts the run.
static void compare_mpis(Detection *detection, const char *library_path, const Dynamic *user)
{
    const char *users = dynamic_needed_mpi(user);
    g_autoptr(Dynamic) library = detection && users ? dynamic_read_file(library_path) : NULL;
    const char *profilers = library ? dynamic_needed_mpi(library) : NULL;
    if (!profilers || g_str_equal(profilers, users))
        return;
    g_autofree char *problem = g_strdup_printf(
        "it uses the MPI of %s, but the profiler was built for that of %s", users, profilers);
    detection_set_problem(detection, problem, "build both with the same MPI");
}

static void add_library(Checker *checker, Verdict *verdict, GPtrArray *loaded,
                        const NeededFile *dependent, const char *name)
{
    bool is_system;
    g_autofree char *path = loader_find(checker->loader, &dependent->dependent, name, &is_system);
    if (!path)
        add_unfound(verdict, dependent, name);
    const char *owner = recogniser_library_owner(checker->recogniser, name);
    if (path && owner && dependent->checked)
        compare_mpis(detections_lookup(verdict->detections, owner), path,
                     dependent->checked->binary->dynamic);
    if (!path || g_str_equal(name, recorder_library))
        return;
    // What a profiler's own library calls says nothing about the user's code, but it must load.
    if (owner || dependent->profiler) {
        add_profilers_library(loaded, path, dependent, owner ? owner : dependent->profiler);
        return;
    }
    const CheckedFile *library =
        read_library(checker, path, verdict->binary->kind == BINARY_PROGRAM);
    if (!library)
        return;
    add_loaded(loaded, library, &dependent->dependent);
    for (unsigned i = 0; i < library->detections->len; i++)
        detections_merge(verdict->detections, library->detections->pdata[i], name);

    const Coverage *coverage = library->coverage;
    bool is_marked = library->binary->marks->len > 0;
    bool is_ours = is_marked && coverage->instrumented + coverage->missing->len == 0;
    bool is_near = !dependent->dependent.loaded_by || dependent->checked->binary->marks->len > 0;
    if (is_marked ? !is_ours : !is_system && is_near)
        g_ptr_array_add(verdict->coverage, coverage_copy(coverage));
}

// Breadth first and once for each name, as the loader does.
static void add_libraries(Checker *checker, Verdict *verdict, const CheckedFile *file,
                          const char *library_path)
{
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)needed_file_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    add_loaded(loaded, file, NULL);
    ((NeededFile *)loaded->pdata[0])->dependent.library_path = library_path;
    for (unsigned i = 0; i < loaded->len; i++) {
        const NeededFile *next = loaded->pdata[i];
        const GPtrArray *needed = next->dependent.dynamic->needed;
        for (unsigned j = 0; j < needed->len; j++)
            if (g_hash_table_add(seen, needed->pdata[j]) &&
                !loader_is_toolchain_library(needed->pdata[j]))
                add_library(checker, verdict, loaded, next, needed->pdata[j]);
    }
}

// The built-in profiler is known by its marks, which say more than signatures can.
static Detection *judge_builtin(const Checker *checker, const Verdict *verdict)
{
    unsigned instrumented = 0, unconnected = 0;
    for (unsigned i = 0; i < verdict->coverage->len; i++) {
        const Coverage *coverage = verdict->coverage->pdata[i];
        instrumented += coverage->instrumented + coverage->sampled;
        unconnected += coverage->unconnected;
    }
    if (instrumented + unconnected == 0 && !verdict->binary->linked)
        return NULL;
    const char *title = recogniser_title(checker->recogniser, PROFILER_BUILTIN);
    Detection *detection =
        detection_new(PROFILER_BUILTIN, title ? title : PROFILER_BUILTIN, STATE_RECORDS);
    if (instrumented + unconnected > 0)
        g_ptr_array_add(detection->evidence, g_strdup("has profwrap's marks"));
    if (verdict->binary->linked)
        g_ptr_array_add(detection->evidence, g_strdup("is linked with the recorder"));

    if (instrumented == 0 && unconnected > 0)
        detection_set_problem(detection, "it has hooks, but was linked without the recorder",
                              "link it under prof-wrap too");
    else if (instrumented == 0)
        detection_set_problem(detection, "it has the recorder, but no source file is instrumented",
                              "compile it under prof-wrap too, and check --include and --exclude");
    else if (g_ptr_array_find_with_equal_func(verdict->unfound, recorder_library, g_str_equal,
                                              NULL))
        detection_set_problem(detection, "it cannot start, as the recorder's library is not found",
                              "build it again with prof-wrap, or put the folder of libprofwrap.so "
                              "in LD_LIBRARY_PATH");
    return detection;
}

static Verdict *judge(Checker *checker, CheckedFile *file, const char *library_path)
{
    Verdict *verdict = g_new0(Verdict, 1);
    verdict->binary = file->binary;
    verdict->detections = g_ptr_array_ref(file->detections);
    verdict->coverage = g_ptr_array_new_with_free_func((GDestroyNotify)coverage_free);
    verdict->unfound = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(verdict->coverage, coverage_copy(file->coverage));
    if (file->binary->dynamic)
        add_libraries(checker, verdict, file, library_path);
    file->binary = NULL;

    Detection *builtin = judge_builtin(checker, verdict);
    if (builtin)
        g_ptr_array_insert(verdict->detections, 0, builtin);
    else
        g_ptr_array_set_size(verdict->coverage, 0);
    recogniser_drop_replaced(checker->recogniser, verdict->detections);
    return verdict;
}

static bool can_judge(const CheckedFile *file, GError **error)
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
    g_autoptr(CheckedFile) file = read_file(checker, path, false, error);
    g_autoptr(CheckedFile) script = NULL;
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
    g_autoptr(CheckedFile) file = read_file(checker, path, false, error);
    if (!file || !binary_has_code(file->binary) || !can_judge(file, error))
        return NULL;
    return judge(checker, file, NULL);
}

void verdict_free(Verdict *verdict)
{
    if (!verdict)
        return;
    binary_free(verdict->binary);
    g_ptr_array_unref(verdict->detections);
    g_ptr_array_unref(verdict->coverage);
    g_ptr_array_unref(verdict->unfound);
    g_free(verdict);
}

const Detection *verdict_find(const Verdict *verdict, const char *name)
{
    return detections_lookup(verdict->detections, name);
}

bool verdict_records(const Verdict *verdict, const char *name)
{
    if (name) {
        const Detection *detection = verdict_find(verdict, name);
        return detection && (detection->state == STATE_RECORDS || detection->state == STATE_USABLE);
    }
    for (unsigned i = 0; i < verdict->detections->len; i++)
        if (((const Detection *)verdict->detections->pdata[i])->state == STATE_RECORDS)
            return true;
    return false;
}
