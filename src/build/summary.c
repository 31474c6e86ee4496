#include "build/summary.h"

#include "binary/elf_file.h"
#include "common/files.h"
#include "common/words.h"
#include "definition/annotations.h"

enum { MAX_LINES = 5, MAX_NAMES = 4, MAX_REMOVAL = 400 };

static char *path_to_type(const char *path)
{
    g_autofree char *here = realpath(".", NULL);
    const char *below = here ? files_below(path, here) : NULL;
    if (below)
        return g_strconcat("./", below, NULL);
    g_autofree char *parent = here ? g_path_get_dirname(here) : NULL;
    below = parent && parent[1] ? files_below(path, parent) : NULL;
    return below ? g_strconcat("../", below, NULL) : g_strdup(path);
}

static char *list_files(const GPtrArray *files)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(files->len, MAX_NAMES); i++) {
        g_autofree char *name = path_to_type(((BuildFile *)files->pdata[i])->path);
        g_string_append_printf(list, "%s%s", i ? ", " : "", name);
    }
    if (files->len > MAX_NAMES)
        g_string_append_printf(list, " and %u more", files->len - MAX_NAMES);
    return g_string_free(list, false);
}

static unsigned count_sources(const GPtrArray *coverage, unsigned first)
{
    unsigned count = 0;
    for (unsigned i = first; i < coverage->len; i++)
        count += ((Coverage *)coverage->pdata[i])->instrumented;
    return count;
}

static void describe_recording(const Linked *linked, const Setup *setup, GPtrArray *lines)
{
    g_autofree char *name = path_to_type(linked->file->path);
    const GPtrArray *coverage = linked->verdict->coverage;
    if (!definition_is_builtin(setup->profiler) || !coverage->len) {
        words_add_printf(lines, "%s is instrumented for %s", name, setup->profiler->title);
        return;
    }
    g_autofree char *own = coverage_describe(coverage->pdata[0], MAX_NAMES);
    unsigned in_libraries = count_sources(coverage, 1);
    if (in_libraries)
        words_add_printf(lines, "%s is instrumented: %s; and %u in its libraries", name, own,
                         in_libraries);
    else
        words_add_printf(lines, "%s is instrumented: %s", name, own);
    for (unsigned i = 1; i < coverage->len; i++) {
        const Coverage *library = coverage->pdata[i];
        if (library->instrumented && !library->missing->len)
            continue;
        g_autofree char *file = g_path_get_basename(library->path);
        g_autofree char *text = library->instrumented ? coverage_describe(library, MAX_NAMES)
                                                      : g_strdup("not instrumented");
        words_add_printf(lines, "  it loads %s: %s", file, text);
    }
}

static void describe_silent(const Linked *linked, const Setup *setup, GPtrArray *lines)
{
    g_autofree char *name = path_to_type(linked->file->path);
    const Detection *detection = verdict_find(linked->verdict, setup->profiler->name);
    const char *reason = linked->verdict->binary->foreign
                             ? "it is for another processor or word size"
                         : linked->file->stale             ? "the build did not remake it"
                         : detection && detection->problem ? detection->problem
                         : linked->file->targeted          ? "none of its sources is"
                                                           : "profwrap did not see it being linked";
    words_add_printf(lines, "%s is not instrumented: %s", name, reason);
    // A link that we saw went without the recorder for a reason, which a later line gives.
    bool left_alone = definition_is_builtin(setup->profiler) && linked->file->targeted &&
                      !linked->verdict->binary->linked;
    if (detection && reason == detection->problem && !left_alone)
        words_add_printf(lines, "  to cure it, %s", detection->cure);
}

static void describe_each(const GPtrArray *files, const Setup *setup, GPtrArray *lines,
                          void (*describe)(const Linked *, const Setup *, GPtrArray *))
{
    for (unsigned i = 0; i < MIN(files->len, MAX_LINES); i++)
        describe(files->pdata[i], setup, lines);
    if (files->len > MAX_LINES)
        words_add_printf(lines, "and %u more; prof-check tells of each", files->len - MAX_LINES);
}

// The next steps depend on whether the program uses MPI, and on which compiler built it.
static void read_origin(const Binary *binary, const BinaryContent *content, void *data)
{
    DefinitionCommand *origin = data;
    const Dynamic *dynamic = binary->dynamic;
    for (unsigned i = 0; dynamic && i < dynamic->needed->len; i++) {
        // A profiler's library for MPI may be all that the program needs by name.
        if (g_regex_match_simple("^libmpi|_mpi[._]", dynamic->needed->pdata[i], G_REGEX_RAW, 0))
            origin->facts |= FACT_MPI;
        // Debian has both MPIs at once, and its plain mpirun is Open MPI's.
        if (g_str_has_prefix(dynamic->needed->pdata[i], "libmpich") &&
            g_file_test("/usr/bin/mpirun.mpich", G_FILE_TEST_IS_EXECUTABLE))
            origin->mpirun = "mpirun.mpich";
    }
    Elf_Data *comment = elf_rawdata(elf_file_named_section(content->elf, ".comment"), NULL);
    if (comment && comment->d_buf && memmem(comment->d_buf, comment->d_size, "clang", 5))
        origin->family = "clang";
}

MeasureSteps *summary_steps(const Definition *definition, char *const *install, const char *program,
                            const Verdict *verdict)
{
    DefinitionCommand origin = {.family = "gcc"};
    binary_free(binary_visit(verdict->binary->path, read_origin, &origin, NULL));
    g_autofree char *name = path_to_type(program);
    return definition_steps_for(definition, install, name, &origin);
}

static void add_next_steps(const Linked *program, const Setup *setup, GPtrArray *lines)
{
    g_autoptr(MeasureSteps) steps =
        summary_steps(setup->profiler, setup->install, program->file->path, program->verdict);
    words_add_printf(lines, "next, run it:  %s", steps->run);
    if (steps->read)
        words_add_printf(lines, "then read the result:  %s", steps->read);
    if (steps->note)
        words_add(lines, steps->note, NULL);
}

void summary_advice(const Inventory *inventory, GPtrArray *lines)
{
    g_autoptr(GList) skipped = g_hash_table_get_keys(inventory->skipped);
    for (const GList *sentence = skipped; sentence; sentence = sentence->next)
        words_add(lines, sentence->data, NULL);
    g_autofree const char **sources =
        (const char **)g_hash_table_get_keys_as_array(inventory->sources, NULL);
    g_autofree char *advice = annotations_suggest(inventory->build->setup->profiler, sources);
    g_auto(GStrv) parts = advice ? g_strsplit(g_strchomp(advice), "\n", -1) : NULL;
    words_add_all(lines, parts);
}

static bool has_known_problem(const Outcome *outcome, const Setup *setup)
{
    for (unsigned i = 0; i < outcome->silent->len; i++) {
        const Linked *linked = outcome->silent->pdata[i];
        const Detection *detection = verdict_find(linked->verdict, setup->profiler->name);
        if (detection && detection->problem && !linked->file->stale)
            return true;
    }
    return false;
}

static bool needs_clean(const Inventory *inventory, const Outcome *outcome)
{
    return inventory->by_content && outcome->stale->len;
}

static void explain_failure(const Inventory *inventory, const Outcome *outcome, GPtrArray *lines)
{
    const Setup *setup = inventory->build->setup;
    const char *cause;
    if (outcome->failed->len || (outcome->lost_output && outcome->stale->len))
        cause = "a compile or link failed, and the build hid that; see its output above";
    else if (g_hash_table_size(inventory->skipped) || outcome->foreign ||
             has_known_problem(outcome, setup) || needs_clean(inventory, outcome))
        cause = "see above";
    else if (outcome->compiled && (setup->include || setup->exclude))
        cause = "--include and --exclude leave no source";
    else if (outcome->compiled)
        cause = "no source was compiled through profwrap";
    else if (inventory->build->interception == INTERCEPT_NOTHING)
        cause = "the build compiled nothing with the profiler's flags";
    else
        cause = "the build ran no compiler that profwrap knows. Name a goal that compiles, or "
                "clean the tree first if the build goes by content or by stamp files (make clean)";
    words_add_printf(lines, "nothing will be recorded: %s", cause);
}

static void advise_clean(const Inventory *inventory, const Outcome *outcome, GPtrArray *lines)
{
    g_autofree char *list = list_files(outcome->stale);
    words_add_printf(lines,
                     "%s goes by content, not by time, and did not remake %s; clean the tree "
                     "first, then repeat",
                     inventory->build->argv[0], list);
}

static bool lacks_unseen_sources(const GPtrArray *files)
{
    for (unsigned i = 0; i < files->len; i++) {
        const GPtrArray *coverage = ((Linked *)files->pdata[i])->verdict->coverage;
        if (coverage->len && ((Coverage *)coverage->pdata[0])->unseen)
            return true;
    }
    return false;
}

// What to do about the files that the build left as they were.
static void describe_kept(const Inventory *inventory, const Outcome *outcome, GPtrArray *lines)
{
    g_autoptr(GString) removal = g_string_new(NULL);
    for (unsigned i = 0; i < outcome->stale->len; i++) {
        const BuildFile *file = outcome->stale->pdata[i];
        if (!file->has_recipe || file->targeted)
            continue;
        g_autofree char *name = path_to_type(file->path), *word = shell_word(name);
        g_string_append_printf(removal, " %s", word);
    }
    if (needs_clean(inventory, outcome))
        advise_clean(inventory, outcome, lines);
    else if (removal->len && removal->len < MAX_REMOVAL)
        words_add_printf(lines,
                         "the build did not remake all that it has rules for; if those "
                         "can safely run again, repeat it after:  rm%s",
                         removal->str);
    else if (definition_is_builtin(inventory->build->setup->profiler) &&
             !g_hash_table_size(inventory->skipped) &&
             (lacks_unseen_sources(outcome->programs) || lacks_unseen_sources(outcome->libraries)))
        words_add(lines,
                  "if the missing sources are the project's, clean the whole tree (make clean) and "
                  "repeat",
                  NULL);
}

// The largest is most likely the one that matters, and not a helper or a test.
static int larger_first(const void *left, const void *right)
{
    unsigned a = count_sources((*(Linked **)left)->verdict->coverage, 0);
    unsigned b = count_sources((*(Linked **)right)->verdict->coverage, 0);
    return (a < b) - (a > b);
}

// A library's build often has small programs of its own, such as generators. Both lists are sorted.
static bool library_matters_most(const Outcome *outcome)
{
    if (!outcome->programs->len || !outcome->libraries->len)
        return !outcome->programs->len;
    return larger_first((void *)outcome->libraries->pdata, (void *)outcome->programs->pdata) < 0;
}

void summary_instrumented(const Inventory *inventory, const Outcome *outcome, BuildResult *result)
{
    const Setup *setup = inventory->build->setup;
    GPtrArray *lines = result->summary;
    g_ptr_array_sort(outcome->programs, larger_first);
    for (unsigned i = 0; i < outcome->programs->len; i++)
        g_ptr_array_add(result->programs,
                        path_to_type(((Linked *)outcome->programs->pdata[i])->file->path));

    g_ptr_array_sort(outcome->libraries, larger_first);
    bool is_library = library_matters_most(outcome);
    if (is_library)
        describe_each(outcome->libraries, setup, lines, describe_recording);
    describe_each(outcome->programs, setup, lines, describe_recording);
    describe_each(outcome->silent, setup, lines, describe_silent);
    if (outcome->failed->len) {
        g_autofree char *list = list_files(outcome->failed);
        words_add_printf(lines, "the compiler did not replace %s", list);
    }
    describe_kept(inventory, outcome, lines);
    summary_advice(inventory, lines);

    if (!result->succeeded)
        explain_failure(inventory, outcome, lines);
    else if (outcome->programs->len && is_library)
        words_add(
            lines,
            "next, build the program that uses the library with prof-wrap too, or run one of these",
            NULL);
    else if (outcome->programs->len)
        add_next_steps(outcome->programs->pdata[0], setup, lines);
    else if (outcome->products)
        words_add(lines,
                  "the build made instrumented code but no program; next, build the program "
                  "that uses it with prof-wrap too",
                  NULL);
    else
        words_add(lines, "the build left no object or program", NULL);
}

void summary_plain(const Inventory *inventory, const Outcome *outcome, BuildResult *result)
{
    g_autofree char *list = list_files(outcome->stale);
    if (needs_clean(inventory, outcome))
        advise_clean(inventory, outcome, result->summary);
    else if (outcome->stale->len)
        words_add_printf(result->summary, "still instrumented: %s; name a goal that makes them",
                         list);
    else if (outcome->products)
        words_add(result->summary, "the build is plain again", NULL);
}
