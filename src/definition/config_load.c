// A file to a tree of nodes: the prepared one if there is one, or else by parsing.
#include "common/error.h"
#include "definition/config_prepared.h"

#include <sys/stat.h>

// Of a mapping, only `keys` are taken, unless that is NULL.
static void unpack(ConfigNode *node, const PreparedNode *prepared, const char *const *keys)
{
    node->kind = prepared->kind;
    node->line = prepared->line;
    node->column = prepared->column;
    if (node->kind == CONFIG_SCALAR) {
        node->text = (const char *)&prepared_bytes[prepared->start];
        return;
    }
    node->items = config_alloc(node->file, prepared->count * sizeof *node->items);
    const PreparedNode *items = &prepared_nodes[prepared->start];
    for (unsigned i = 0; i < prepared->count; i++) {
        if (keys && !g_strv_contains(keys, (const char *)&prepared_bytes[items[i - i % 2].start]))
            continue;
        ConfigNode *item = config_alloc(node->file, sizeof *item);
        item->file = node->file;
        unpack(item, &items[i], NULL);
        node->items[node->count++] = item;
    }
}

static ConfigFile *from_text(const char *path, const char *text, size_t size,
                             const char *const *keys, GError **error)
{
    for (const PreparedFile *file = prepared_files; file->size; file++) {
        if (file->size == size && memcmp(&prepared_bytes[file->start], text, size) == 0) {
            ConfigNode *root = config_new_root(path);
            unpack(root, &prepared_nodes[file->root], keys);
            return root->file;
        }
    }
    return config_parse(path, text, size, error);
}

ConfigFile *config_load_keys(const char *path, const char *const *keys, GError **error)
{
    struct stat status;
    g_autofree char *text = NULL;
    gsize size;
    if (stat(path, &status) != 0)
        error_set_errno(error, "cannot read %s", path);
    else if (!S_ISREG(status.st_mode))
        error_set(error, "%s: not a regular file", path);
    else if (status.st_size > CONFIG_MAX_BYTES)
        error_set(error, "%s: larger than the limit of %d bytes", path, CONFIG_MAX_BYTES);
    else if (g_file_get_contents(path, &text, &size, error))
        return from_text(path, text, size, keys, error);
    return NULL;
}

ConfigFile *config_load(const char *path, GError **error)
{
    return config_load_keys(path, NULL, error);
}
