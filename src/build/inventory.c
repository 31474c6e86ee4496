#include "build/inventory.h"

#include <fcntl.h>
#include <unistd.h>

#include "build/backdate.h"
#include "build/identity.h"
#include "common/files.h"

// An object's origin is the compiler's folder, this, and the source as the compiler was given it.
#define ORIGIN_SEPARATOR "//"

static void file_free(BuildFile *file)
{
    if (file->old_fd >= 0)
        close(file->old_fd);
    g_free(file->origin);
    g_free(file->path);
    g_free(file);
}

Inventory *inventory_new(const Build *build, const char *root, bool remember)
{
    uint32_t wanted = setup_wanted(build->setup, build->interception);
    g_autofree char *command = g_strjoinv("\n", (GStrv)build->argv);
    Inventory *inventory = g_new(Inventory, 1);
    *inventory = (Inventory){
        .build = build,
        .root = g_strdup(root),
        .files = g_ptr_array_new_with_free_func((GDestroyNotify)file_free),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .skipped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .by_path = g_hash_table_new(g_str_hash, g_str_equal),
        .manifest = manifest_load(remember ? root : NULL),
        .wanted = wanted,
        .command = g_str_hash(command) ^ wanted,
        .start = g_get_real_time(),
    };
    backdate_undo(inventory->manifest);
    return inventory;
}

void inventory_free(Inventory *inventory)
{
    g_hash_table_unref(inventory->by_path);
    g_hash_table_unref(inventory->sources);
    g_hash_table_unref(inventory->skipped);
    g_ptr_array_unref(inventory->files);
    manifest_free(inventory->manifest);
    g_free(inventory->root);
    g_free(inventory);
}

// An open file outlives its deletion, and costs no copy unless it is needed.
static void keep_old(BuildFile *file)
{
    if (product_is_linked(file->kind) && !file->remade && file->old_fd < 0)
        file->old_fd = open(file->path, O_RDONLY | O_CLOEXEC);
}

bool inventory_is_new(const Inventory *inventory, const struct stat *status)
{
    return file_time(status) >= inventory->start && file_time(status) <= g_get_real_time();
}

// A change of --include or --exclude does not concern an object whose source stays chosen, or not.
static bool differs_only_in_choice(const Inventory *inventory, const Binary *object)
{
    const Setup *setup = inventory->build->setup;
    ManifestEntry entry = manifest_get(inventory->manifest, object->path);
    struct stat status;
    if (!setup || entry.flags != setup->id_of_flags || object->marks->len != 1 ||
        stat(object->path, &status) != 0 || file_identity(&status) != entry.identity)
        return false;
    g_auto(GStrv) origin =
        g_strsplit(manifest_origin(inventory->manifest, object->path), ORIGIN_SEPARATOR, 2);
    if (!origin[0] || !origin[1])
        return false;
    MarkState wanted =
        setup_selects(setup, origin[1], origin[0]) ? MARK_INSTRUMENTED : MARK_EXCLUDED;
    return g_array_index(object->marks, Mark, 0).state == wanted;
}

static void judge(Inventory *inventory, BuildFile *file)
{
    g_auto(Product) product = product_read(file->path);
    ManifestEntry entry = manifest_get(inventory->manifest, file->path);
    bool known = entry.identity == file->identity &&
                 (entry.standing == STANDING_SETTLED || entry.standing == STANDING_CURRENT);
    bool marked = file->marked = product.binary && binary_is_marked(product.binary);
    bool foreign = product.binary && product.binary->foreign;
    file->kind = product.kind;
    file->belongs |= file->remade || marked;

    // Marks do not tell how a program or library was linked, so only the manifest vouches for one.
    bool linked = product_is_linked(file->kind);
    bool marks_tell = !linked && (marked || file->kind == PRODUCT_ARCHIVE);
    if (file->remade || !file->kind || foreign || (known && entry.wanted == inventory->wanted))
        file->stale = false;
    else if ((linked && inventory->wanted) || (known && entry.wanted && !marks_tell))
        file->stale = true;
    else
        file->stale =
            product_is_stale(&product, inventory->build->setup) &&
            !(file->kind == PRODUCT_OBJECT && differs_only_in_choice(inventory, product.binary));
}

static void update(Inventory *inventory, BuildFile *file, bool first_sight)
{
    struct stat status;
    bool exists = stat(file->path, &status) == 0;
    uint64_t identity = exists ? file_identity(&status) : 0;
    if (identity == file->identity)
        return;
    file->identity = identity;
    file->remade = exists && (!first_sight || inventory_is_new(inventory, &status));
    file->stale = false;
    if (exists)
        judge(inventory, file);
}

// The file itself need not exist yet.
static char *resolve(const char *dir, const char *path)
{
    g_autofree char *whole =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(dir, path, NULL);
    char *real = realpath(whole, NULL);
    if (real)
        return real;
    g_autofree char *parent = g_path_get_dirname(whole);
    g_autofree char *real_parent = realpath(parent, NULL);
    return real_parent ? g_build_filename(real_parent, strrchr(whole, '/'), NULL) : NULL;
}

BuildFile *inventory_look(Inventory *inventory, const char *dir, const char *path)
{
    g_autofree char *real = resolve(dir, path);
    if (!real)
        return NULL;
    BuildFile *file = g_hash_table_lookup(inventory->by_path, real);
    bool first_sight = !file;
    if (first_sight) {
        file = g_new(BuildFile, 1);
        *file = (BuildFile){.path = g_steal_pointer(&real), .old_fd = -1};
        g_ptr_array_add(inventory->files, file);
        g_hash_table_insert(inventory->by_path, file->path, file);
    }
    file->belongs |= files_below(file->path, inventory->root) || files_below(file->path, dir);
    update(inventory, file, first_sight);
    if (file->stale && file->belongs)
        keep_old(file);
    return file;
}

bool file_can_be_replaced(const BuildFile *file)
{
    g_autofree char *dir = g_path_get_dirname(file->path);
    return access(dir, W_OK) == 0;
}

uint64_t inventory_kept_identity(const Inventory *inventory, const BuildFile *file)
{
    ManifestEntry entry = manifest_get(inventory->manifest, file->path);
    bool kept = entry.standing == STANDING_KEPT && entry.command == inventory->command;
    return kept ? entry.identity : 0;
}

static bool look_at(const char *path, void *inventory)
{
    inventory_look(inventory, ((Inventory *)inventory)->root, path);
    return true;
}

// A stale file may be prebuilt, and its false time would hide that it is new. So unless all of
// them have been seen before, everything is linked again.
bool inventory_backdate(Inventory *inventory, GError **error)
{
    products_search(inventory->root, look_at, inventory);
    bool relink = false;
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        relink |= file->stale && inventory_kept_identity(inventory, file) != file->identity;
    }
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        if ((file->stale || (relink && inventory->wanted && product_is_linked(file->kind))) &&
            file_can_be_replaced(file))
            g_ptr_array_add(paths, file->path);
    }
    return backdate_files(inventory->manifest, paths, BACKDATE_FOR_ONE_BUILD,
                          inventory->build->setup, error);
}

void inventory_expect(Inventory *inventory, const char *dir, const char *path)
{
    BuildFile *file = inventory_look(inventory, dir, path);
    if (!file)
        return;
    file->targeted = file->belongs = true;
    keep_old(file);
}

void inventory_add_source(Inventory *inventory, const char *dir, const char *source,
                          const char *object)
{
    g_hash_table_add(inventory->sources, g_canonicalize_filename(source, dir));
    BuildFile *file = *object ? inventory_look(inventory, dir, object) : NULL;
    if (!file)
        return;
    g_free(file->origin);
    file->origin = g_strconcat(dir, ORIGIN_SEPARATOR, source, NULL);
}

void inventory_refresh(Inventory *inventory)
{
    for (unsigned i = 0; i < inventory->files->len; i++) {
        BuildFile *file = inventory->files->pdata[i];
        if (file->kind || file->targeted)
            update(inventory, file, false);
    }
}

bool inventory_has_products(const Inventory *inventory)
{
    for (unsigned i = 0; i < inventory->files->len; i++)
        if (file_is_product(inventory->files->pdata[i]))
            return true;
    return false;
}

static void restore(const BuildFile *file)
{
    g_autoptr(GMappedFile) old = g_mapped_file_new_from_fd(file->old_fd, false, NULL);
    struct stat status;
    if (!old || fstat(file->old_fd, &status) != 0 ||
        !files_write_private(file->path, g_mapped_file_get_contents(old),
                             g_mapped_file_get_length(old), NULL))
        return;
    utimensat(AT_FDCWD, file->path, (struct timespec[]){status.st_atim, status.st_mtim}, 0);
    chmod(file->path, status.st_mode & ALLPERMS);
}

void inventory_restore_deleted(Inventory *inventory)
{
    for (unsigned i = 0; i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        if (file->old_fd >= 0 && !file->identity)
            restore(file);
    }
}

static Standing standing_of(const BuildFile *file)
{
    if (file->stale)
        return file->has_recipe || file->targeted ? STANDING_UNKNOWN : STANDING_KEPT;
    bool is_dull = !file->kind || (file->kind >= PRODUCT_OBJECT && !file->shows_success);
    return is_dull ? STANDING_SETTLED : STANDING_CURRENT;
}

void inventory_remember(Inventory *inventory, bool succeeded)
{
    const Setup *setup = inventory->build->setup;
    // What a failed build made is judged by its marks next time.
    for (unsigned i = 0; succeeded && i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        ManifestEntry entry = manifest_get(inventory->manifest, file->path);
        entry.identity = file->identity;
        entry.standing = standing_of(file);
        entry.wanted = file->stale ? 0 : inventory->wanted;
        entry.command = file->stale ? inventory->command : 0;
        entry.flags = setup && !file->stale ? setup->id_of_flags : 0;
        entry.is_output |= file->remade && file->kind;
        entry.had_marks = setup && file->marked;
        if (file->identity)
            manifest_set(inventory->manifest, file->path, entry, file->origin);
    }
    manifest_set_header(inventory->manifest, (ManifestHeader){0});
    manifest_save(inventory->manifest);
}
