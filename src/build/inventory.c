#include "build/inventory.h"

#include <fcntl.h>
#include <unistd.h>

#include "build/identity.h"
#include "build/message.h"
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
    const Setup *setup = build->setup;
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
        .wanted = setup ? setup->id << 8 | build->interception << 2 | setup->embed << 1 | 1 : 0,
        .command = g_str_hash(command),
        .start = g_get_real_time(),
    };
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

static bool is_from_this_build(const Inventory *inventory, const struct stat *status)
{
    return file_time(status) >= inventory->start && file_time(status) <= g_get_real_time();
}

// A change of --include or --exclude does not concern an object whose source stays chosen, or not.
static bool differs_only_in_choice(const Inventory *inventory, const Binary *object)
{
    const Setup *setup = inventory->build->setup;
    const ManifestEntry *entry = manifest_find(inventory->manifest, object->path);
    struct stat status;
    if (!setup || !entry || entry->flags != setup->id_of_flags || object->marks->len != 1 ||
        stat(object->path, &status) != 0 || file_identity(&status) != entry->identity)
        return false;
    g_auto(GStrv) origin = g_strsplit(manifest_origin(entry), ORIGIN_SEPARATOR, 2);
    if (!origin[0] || !origin[1])
        return false;
    MarkState wanted =
        setup_selects(setup, origin[1], origin[0]) ? MARK_INSTRUMENTED : MARK_EXCLUDED;
    return g_array_index(object->marks, Mark, 0).state == wanted;
}

static void judge(Inventory *inventory, BuildFile *file)
{
    g_auto(Product) product = product_read(file->path);
    const ManifestEntry *entry = manifest_find(inventory->manifest, file->path);
    bool known = entry && entry->identity == file->identity && entry->standing != STANDING_KEPT;
    bool marked = product.binary && binary_is_marked(product.binary);
    bool foreign = product.binary && product.binary->foreign;
    file->kind = product.kind;
    file->belongs |= file->remade || marked;
    file->was_unfinished |= marked && !file->remade && !known;

    // Marks do not tell how a file was linked, so there the manifest's word counts.
    bool marks_tell = !product_is_linked(file->kind) && (marked || file->kind == PRODUCT_ARCHIVE);
    if (file->remade || !file->kind || (known && entry->wanted == inventory->wanted))
        file->stale = false;
    else if (known && entry->wanted && !marks_tell && !foreign)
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
    file->remade = exists && (!first_sight || is_from_this_build(inventory, &status));
    if (exists && !file->remade)
        file->old_time = file_time(&status);
    file->guise = GUISE_OLD_IF_STALE;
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

int inventory_false_time(const BuildFile *file)
{
    if (file->guise == GUISE_MISSING)
        return ANSWER_MISSING;
    if (file->guise == GUISE_OLD)
        return PRODUCT_INTERMEDIATE;
    if (file->guise == GUISE_RELINK)
        return file->kind;
    if (!file->stale || file->guise == GUISE_OWN_TIME)
        return 0;
    g_autofree char *dir = g_path_get_dirname(file->path);
    return access(dir, W_OK) == 0 ? (int)file->kind : 0;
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
        if (file->kind || file->targeted || file->guise)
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

void inventory_remember(Inventory *inventory, bool succeeded)
{
    const Setup *setup = inventory->build->setup;
    // What a failed build made is judged by its marks next time.
    for (unsigned i = 0; succeeded && i < inventory->files->len; i++) {
        const BuildFile *file = inventory->files->pdata[i];
        ManifestEntry entry = {file->identity, inventory->wanted, STANDING_CURRENT, 0,
                               setup ? setup->id_of_flags : 0};
        if (file->stale)
            entry = (ManifestEntry){file->identity, 0, STANDING_KEPT, inventory->command, 0};
        else if (file->kind == PRODUCT_NONE || (file->kind >= PRODUCT_OBJECT && !file->is_proof))
            entry.standing = STANDING_SETTLED;
        if (file->identity && !(file->stale && file->targeted))
            manifest_set(inventory->manifest, file->path, entry, file->origin);
    }
    manifest_save(inventory->manifest);
}
