#include "build/false_time.h"

#include <unistd.h>

#include "build/message.h"
#include "build/rules.h"
#include "common/files.h"
#include "compiler/inputs.h"

// NULL if the asker's rules are unknown.
static const FileRule *find_rule(Asker *asker, const char *path)
{
    if (!asker->rules && asker->recording)
        asker->rules = rules_ask(asker->pid, asker->recording);
    return asker->rules ? rules_find(asker->rules, path) : NULL;
}

// make also asks for each command that it finds in PATH, and for the system's libraries. They are
// not worth the question whether they have a rule.
static bool is_installed(const BuildFile *file, const char *path)
{
    g_autofree char *command = g_find_program_in_path(strrchr(path, '/') + 1);
    return !file->belongs && (files_below(file->path, "/usr") || g_strcmp0(command, path) == 0);
}

static bool has_source(const FileRule *rule, unsigned languages)
{
    for (unsigned i = 0; rule->prerequisites && i < rule->prerequisites->len; i++) {
        Input input = input_classify(rule->prerequisites->pdata[i], NULL);
        if (input.kind == INPUT_SOURCE && input.language & languages)
            return true;
    }
    return false;
}

// With `m.mod: m.f90` and `m.o: m.mod`, only the module's rule compiles.
static bool module_makes_stale_object(const Inventory *inventory, const FileRule *rule)
{
    if (!rule || !rule->recipe || !has_source(rule, FACT_FORTRAN))
        return false;
    for (unsigned i = 0; i < rule->dependents->len; i++) {
        const FileRule *dependent = rule->dependents->pdata[i];
        g_auto(Product) product =
            has_source(dependent, ~0u) ? (Product){0} : product_read(dependent->path);
        if (product.kind == PRODUCT_OBJECT && product_is_stale(&product, inventory->build->setup))
            return true;
    }
    return false;
}

static bool is_end_product(const FileRule *rule)
{
    for (unsigned i = 0; i < rule->dependents->len; i++)
        if (g_file_test(((FileRule *)rule->dependents->pdata[i])->path, G_FILE_TEST_IS_REGULAR))
            return false;
    return true;
}

// A rule with no prerequisites runs only if its target is missing. That is also how Makefiles fetch
// or unpack a library or a tool once, and to repeat such a recipe could overwrite the user's edits.
static bool may_seem_missing(const BuildFile *file, const FileRule *rule)
{
    return file->kind >= PRODUCT_OBJECT || is_end_product(rule) ||
           recipe_only_builds(rule->recipe->str);
}

int false_time_choose(const Inventory *inventory, BuildFile *file, Asker *asker, const char *path)
{
    if (!file->kind && !file->remade && g_str_has_suffix(path, ".mod"))
        return module_makes_stale_object(inventory, find_rule(asker, path)) ? PRODUCT_INTERMEDIATE
                                                                            : 0;
    if (!file->stale || !file_can_be_replaced(file) || is_installed(file, path))
        return 0;
    uint64_t kept = inventory_kept_identity(inventory, file);
    if (kept == file->identity)
        return 0;
    const FileRule *rule = find_rule(asker, path);
    if (!rule)
        return kept ? 0 : (int)file->kind;
    if (!rule->recipe)
        return 0;
    file->has_recipe = true;
    if (!rule->prerequisites || rule->prerequisites->len)
        return file->kind;
    return may_seem_missing(file, rule) ? ANSWER_MISSING : 0;
}
