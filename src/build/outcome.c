#include "build/outcome.h"

#include "build/summary.h"
#include "build/toolchain.h"
#include "common/words.h"

// Ends the search at the first instrumented program: it means success, or after --off failure.
static bool look_at(const char *path, void *data)
{
    Inventory *inventory = data;
    const BuildFile *file = inventory_look(inventory, inventory->root, path);
    if (!file || file->kind != PRODUCT_PROGRAM)
        return true;
    return inventory->build->setup ? file->stale : !file->stale;
}

static bool look_if_new(const char *path, void *data)
{
    Inventory *inventory = data;
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & S_IXUSR || g_str_has_suffix(path, ".a")) &&
        inventory_is_new(inventory, &status))
        inventory_look(inventory, inventory->root, path);
    return true;
}

// A program may have been renamed after its link, or linked where we could not see it; and an
// archive need not be the target of any rule.
static bool may_have_missed_product(const Inventory *inventory)
{
    bool compiled = false, lost_output = false, has_program = false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        compiled |= file->targeted;
        lost_output |= file->targeted && !file->identity;
        has_program |=
            file->kind == PRODUCT_PROGRAM && file->remade && (file->targeted || file->marked);
    }
    return lost_output || (compiled && !has_program);
}

static bool has_opted_out(const Binary *binary)
{
    for (unsigned i = 0; i < binary->marks->len; i++)
        if (g_array_index(binary->marks, Mark, i).state != MARK_SKIPPED)
            return false;
    return binary->marks->len;
}

static void judge_linked(Checker *checker, const BuildFile *file, const Setup *setup,
                         Outcome *outcome)
{
    Verdict *verdict = checker_judge(checker, file->path, NULL);
    if (!verdict)
        return;
    bool is_program = file->kind == PRODUCT_PROGRAM;
    if (!is_program && has_opted_out(verdict->binary)) {
        verdict_free(verdict);
        return;
    }
    bool records = verdict_records(verdict, setup->profiler->name) ||
                   (!is_program && !definition_is_builtin(setup->profiler) &&
                    binary_is_instrumented(verdict->binary, setup));
    outcome->foreign |= verdict->binary->foreign;
    Linked *linked = g_new(Linked, 1);
    *linked = (Linked){file, verdict};
    g_ptr_array_add(!records     ? outcome->silent
                    : is_program ? outcome->programs
                                 : outcome->libraries,
                    linked);
}

// libtool's script is what the user runs, so the program behind it is not listed too.
static bool is_behind_libtool(const BuildFile *file)
{
    return file->kind == PRODUCT_PROGRAM && strstr(file->path, "/.libs/");
}

static bool has_instrumented_part(const Inventory *inventory)
{
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (!file_is_product(file) || product_is_linked(file->kind) || file->stale)
            continue;
        g_auto(Product) product = product_read(file->path);
        if (!product.binary)
            continue;
        // Some compilers take the hooks but no mark.
        file->shows_success = binary_is_marked(product.binary)
                                  ? binary_is_instrumented(product.binary, inventory->build->setup)
                                  : toolchain_calls_hooks(product.binary->path);
        if (file->shows_success)
            return true;
    }
    return false;
}

static void gather(const Inventory *inventory, Checker *checker, Outcome *outcome)
{
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        outcome->compiled |= file->targeted;
        if (file->targeted && file->stale)
            g_ptr_array_add(outcome->failed, file);
        else if (file->targeted && !file->identity)
            outcome->lost_output = true;
        if (!file_is_product(file))
            continue;
        outcome->products++;
        if (file->stale)
            g_ptr_array_add(outcome->stale, file);
        if (checker && product_is_linked(file->kind) && !is_behind_libtool(file))
            judge_linked(checker, file, inventory->build->setup, outcome);
    }
}

static off_t size_of(const BuildFile *file)
{
    struct stat status;
    return stat(file->path, &status) == 0 ? status.st_size : 0;
}

// A library's build may make a generator or a probe out of our sight, as OpenBLAS does while its
// Makefile is read. Such a program has nothing of ours, and is smaller than the library.
static bool is_helper_of_library(const Inventory *inventory, const BuildFile *program)
{
    if (!program->remade || program->targeted || program->marked)
        return false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        if ((file->kind == PRODUCT_ARCHIVE || file->kind == PRODUCT_LIBRARY) &&
            file_is_product(file) && file->marked && !file->stale &&
            size_of(file) > size_of(program))
            return true;
    }
    return false;
}

// A program that the build only uses, such as a prebuilt tool, does not count against it; unless a
// compile went wrong, which may be why that program is the old one.
static bool leaves_silent_program(const Inventory *inventory, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->silent->len; i++) {
        const BuildFile *file = ((Linked *)outcome->silent->pdata[i])->file;
        bool is_only_used = !file->remade && !file->has_recipe &&
                            (file->stale || outcome->foreign) &&
                            (file->is_target || outcome->compiled);
        if (file->kind == PRODUCT_PROGRAM && !is_helper_of_library(inventory, file) &&
            (!is_only_used || outcome->failed->len || outcome->lost_output))
            return true;
    }
    return false;
}

static void judge_instrumented(const Inventory *inventory, const Outcome *outcome,
                               BuildResult *result)
{
    result->succeeded = !outcome->products || outcome->programs->len ||
                        (!leaves_silent_program(inventory, outcome) &&
                         (outcome->libraries->len || has_instrumented_part(inventory)));
    summary_instrumented(inventory, outcome, result);
}

// A build that adds the flags itself makes marked files anew, which are then not stale.
static void judge_plain(const Inventory *inventory, Outcome *outcome, BuildResult *result)
{
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (!file_is_product(file) || !file->remade || !product_is_linked(file->kind))
            continue;
        g_auto(Product) product = product_read(file->path);
        if (product_is_stale(&product, NULL))
            g_ptr_array_add(outcome->stale, file);
    }
    result->succeeded = outcome->stale->len == 0;
    summary_plain(inventory, outcome, result);
}

static void linked_free(Linked *linked)
{
    verdict_free(linked->verdict);
    g_free(linked);
}

void outcome_judge(Inventory *inventory, bool search, BuildResult *result)
{
    if (search && !inventory_has_products(inventory))
        products_search(inventory->root, look_at, inventory);
    else if (search && may_have_missed_product(inventory))
        products_search(inventory->root, look_if_new, inventory);
    g_autoptr(GError) error = NULL;
    g_autoptr(Checker) checker = inventory->build->setup ? checker_new(&error) : NULL;
    if (error) {
        words_add_printf(result->summary, "cannot check the build: %s", error->message);
        result->succeeded = false;
        return;
    }
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)linked_free);
    g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func((GDestroyNotify)linked_free);
    g_autoptr(GPtrArray) silent = g_ptr_array_new_with_free_func((GDestroyNotify)linked_free);
    g_autoptr(GPtrArray) stale = g_ptr_array_new(), failed = g_ptr_array_new();
    Outcome outcome = {programs, libraries, silent, stale, failed, .products = 0};
    gather(inventory, checker, &outcome);
    if (inventory->build->setup)
        judge_instrumented(inventory, &outcome, result);
    else
        judge_plain(inventory, &outcome, result);
}
