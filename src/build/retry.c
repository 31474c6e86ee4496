#include "build/retry.h"

#include "build/identity.h"
#include "common/files.h"

// From a recipe's last product to its stamp.
#define STAMP_MAX_DELAY (5 * G_TIME_SPAN_SECOND)

// A build that linked a file had first brought all that it is made from up to date. So whatever is
// older than the time returned has been taken into account. Sets *is_whole unless something is
// linked for the first time, or was linked by a wrapped build that did not come to an end.
static int64_t last_build_time(const Inventory *inventory, bool *is_whole)
{
    int64_t stored = manifest_time(inventory->manifest), oldest = stored ? stored : INT64_MAX;
    bool has_new = false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        if (!product_is_linked(file->kind) || !file->belongs || file->stale)
            continue;
        has_new |= !file->old_time || file->was_unfinished;
        if (file->old_time)
            oldest = MIN(oldest, file->old_time);
    }
    *is_whole = !has_new && oldest < INT64_MAX;
    return oldest;
}

static bool was_kept_before(const Inventory *inventory, const BuildFile *file)
{
    const ManifestEntry *entry = manifest_find(inventory->manifest, file->path);
    return entry && entry->identity == file->identity && entry->command == inventory->command;
}

// make also looks at each command that it finds in PATH.
static bool may_generate(const BuildFile *file)
{
    if (file->kind != PRODUCT_PROGRAM || !file->is_target)
        return false;
    g_autofree char *command = g_find_program_in_path(strrchr(file->path, '/') + 1);
    return file->belongs || !command;
}

const BuildFile *retry_for_new_inputs(Inventory *inventory)
{
    const BuildFile *found = NULL;
    bool is_whole;
    int64_t last_build = last_build_time(inventory, &is_whole);
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (file->targeted || !inventory_false_time(file) || was_kept_before(inventory, file))
            continue;
        // The sources that a tool generates may be all that is left of an earlier build.
        if (file->old_time > last_build || (!is_whole && may_generate(file))) {
            file->guise = GUISE_OWN_TIME;
            found = file;
        }
    }
    return found;
}

static bool is_untouched_target(const Inventory *inventory, const BuildFile *file)
{
    return file->is_target && !file->remade && !file->targeted &&
           files_below(file->path, inventory->root);
}

static bool may_be_stamp(const Inventory *inventory, const BuildFile *file)
{
    // To repeat such a step could overwrite the user's edits. CMake's copy of a module is no stamp.
    static const char prepares[] =
        "check-?out|clone|conf|dirstamp|download|extract|fetch|mkdir|patch|stamp-h|un(pack|tar|zip)"
        "|update|mod\\.stamp$";
    const char *name = strrchr(file->path, '/') + 1;
    struct stat status;
    return !file->kind && is_untouched_target(inventory, file) && stat(file->path, &status) == 0 &&
           (status.st_size == 0 || strstr(name, "stamp")) && !path_is_source(name) &&
           !g_regex_match_simple(prepares, name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

typedef struct {
    const Inventory *inventory;
    GPtrArray *candidates;
    const BuildFile *found;
} StampSearch;

static bool age_next_stamp(const char *path, void *data)
{
    StampSearch *search = data;
    struct stat status;
    const BuildFile *seen = g_hash_table_lookup(search->inventory->by_path, path);
    if ((seen && (!seen->stale || seen->targeted)) || stat(path, &status) != 0)
        return true;
    BuildFile *next = NULL;
    for (unsigned i = 0; i < search->candidates->len; i++) {
        BuildFile *stamp = search->candidates->pdata[i];
        int64_t delay = stamp->old_time - file_time(&status);
        if (delay >= 0 && delay <= STAMP_MAX_DELAY && (!next || stamp->old_time < next->old_time))
            next = stamp;
    }
    if (!next || next->guise == GUISE_OLD)
        return true;
    g_auto(Product) product = product_read(path);
    if (product_is_stale(&product, search->inventory->build->setup)) {
        next->guise = GUISE_OLD;
        search->found = next;
    }
    return true;
}

// With `m.mod: m.f90` and `m.o: m.mod`, only the module's rule compiles.
static const BuildFile *age_fortran_modules(Inventory *inventory)
{
    bool is_needed = false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        is_needed |= file->kind == PRODUCT_OBJECT && file->stale &&
                     is_untouched_target(inventory, file) && !was_kept_before(inventory, file);
    }
    const BuildFile *found = NULL;
    for (unsigned i = 0; is_needed && i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (g_str_has_suffix(file->path, ".mod") && is_untouched_target(inventory, file)) {
            file->guise = GUISE_OLD;
            found = file;
        }
    }
    return found;
}

const BuildFile *retry_for_stamps(Inventory *inventory)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (unsigned i = 0; i < inventory->files->len; i++)
        if (may_be_stamp(inventory, inventory->files->pdata[i]))
            g_ptr_array_add(candidates, inventory->files->pdata[i]);
    StampSearch search = {inventory, candidates, age_fortran_modules(inventory)};
    if (candidates->len)
        products_search(inventory->root, age_next_stamp, &search);
    // A link need not name the stamp among its prerequisites.
    for (unsigned i = 0; search.found && i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (product_is_linked(file->kind) && file->belongs && !file->stale)
            file->guise = GUISE_RELINK;
    }
    return search.found;
}

const BuildFile *retry_as_missing(Inventory *inventory)
{
    const BuildFile *found = NULL;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if ((file->stale || file->guise == GUISE_OLD) && is_untouched_target(inventory, file)) {
            file->guise = GUISE_MISSING;
            found = found ? found : file;
        }
    }
    return found;
}
