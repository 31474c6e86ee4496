// YAML text to a tree of nodes, within the limits. libyaml's own loader has no limits.
#include "common/error.h"
#include "definition/config.h"

#include <sys/stat.h>
#include <yaml.h>

enum { BLOCK_BYTES = 1024 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

struct ConfigFile {
    char *path;
    ConfigNode *root;
    GArray *owned;
    char *free_space;
    size_t free_bytes;
};

typedef struct {
    ConfigNode *node;
    size_t nodes, bytes;
} Anchor;

typedef struct {
    ConfigFile *file;
    const char *text;
    yaml_parser_t parser;
    GHashTable *anchors; // name -> Anchor
    GPtrArray *pending;  // the items of the collections that are open
    size_t nodes, bytes; // so far, with aliases written out
} YamlParser;

void *config_keep(ConfigFile *file, void *object, GDestroyNotify destroy)
{
    Owned owned = {object, destroy};
    g_array_append_val(file->owned, owned);
    return object;
}

void *config_alloc(ConfigFile *file, size_t size)
{
    size = MAX((size + sizeof(void *) - 1) / sizeof(void *), 1) * sizeof(void *);
    if (size > file->free_bytes) {
        file->free_bytes = MAX(size, BLOCK_BYTES);
        file->free_space = config_keep(file, g_malloc0(file->free_bytes), g_free);
    }
    file->free_bytes -= size;
    return file->free_space + file->free_bytes;
}

static ConfigFile *new_file(const char *path)
{
    ConfigFile *file = g_new0(ConfigFile, 1);
    file->path = g_strdup(path);
    file->owned = g_array_new(false, false, sizeof(Owned));
    return file;
}

void config_free(ConfigFile *file)
{
    if (!file)
        return;
    for (guint i = 0; i < file->owned->len; i++) {
        Owned *owned = &g_array_index(file->owned, Owned, i);
        owned->destroy(owned->object);
    }
    g_array_unref(file->owned);
    g_free(file->path);
    g_free(file);
}

const ConfigNode *config_root(const ConfigFile *file)
{
    return file->root;
}

bool config_fail(const ConfigNode *node, GError **error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    return error_set(error, "%s:%u:%u: %s", node->file->path, node->line, node->column, text);
}

static ConfigNode node_at(const YamlParser *yaml, yaml_mark_t mark)
{
    return (ConfigNode){.line = mark.line + 1, .column = mark.column + 1, .file = yaml->file};
}

static bool next_event(YamlParser *yaml, yaml_event_t *event, GError **error)
{
    const yaml_parser_t *parser = &yaml->parser;
    if (yaml_parser_parse(&yaml->parser, event))
        return true;
    ConfigNode place = node_at(yaml, parser->problem_mark);
    if (parser->error != YAML_READER_ERROR)
        return config_fail(&place, error, "not valid YAML: %s%s%s", parser->problem,
                           parser->context ? " " : "", parser->context ? parser->context : "");
    // For a bad byte, libyaml knows only the offset.
    for (size_t i = 0; i < parser->problem_offset; i++) {
        place.line += yaml->text[i] == '\n';
        place.column = yaml->text[i] == '\n' ? 1 : place.column + 1;
    }
    return config_fail(&place, error, "%s; save the file as UTF-8 text", parser->problem);
}

static bool too_deep(const ConfigNode *node, GError **error)
{
    return config_fail(node, error, "nested more than %d deep", CONFIG_MAX_DEPTH);
}

static ConfigNode *read_node(YamlParser *yaml, const yaml_event_t *event, unsigned depth,
                             GError **error);

static bool read_items(YamlParser *yaml, ConfigNode *node, unsigned depth, GError **error)
{
    if (depth == CONFIG_MAX_DEPTH)
        return too_deep(node, error);
    node->height = 1;
    guint first = yaml->pending->len;
    for (;;) {
        yaml_event_t event;
        if (!next_event(yaml, &event, error))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            break;
        ConfigNode *item = read_node(yaml, &event, depth + 1, error);
        yaml_event_delete(&event);
        if (!item)
            return false;
        node->height = MAX(node->height, item->height + 1);
        g_ptr_array_add(yaml->pending, item);
    }
    node->count = yaml->pending->len - first;
    node->items = config_alloc(yaml->file, node->count * sizeof *node->items);
    for (size_t i = 0; i < node->count; i++)
        node->items[i] = yaml->pending->pdata[first + i];
    g_ptr_array_set_size(yaml->pending, first);
    return true;
}

static bool read_scalar(YamlParser *yaml, ConfigNode *node, const yaml_event_t *event,
                        GError **error)
{
    size_t length = event->data.scalar.length;
    node->text = memcpy(config_alloc(yaml->file, length + 1), event->data.scalar.value, length);
    yaml->bytes += length;
    return strlen(node->text) == length || config_fail(node, error, "text holds a NUL character");
}

static bool read_alias(YamlParser *yaml, ConfigNode *node, const char *name, GError **error)
{
    const Anchor *anchor = g_hash_table_lookup(yaml->anchors, name);
    if (!anchor)
        return config_fail(node, error, "the alias *%s names no finished anchor", name);
    *node = *anchor->node;
    yaml->nodes += anchor->nodes - 1;
    yaml->bytes += anchor->bytes;
    return true;
}

static ConfigNode *read_node(YamlParser *yaml, const yaml_event_t *event, unsigned depth,
                             GError **error)
{
    ConfigNode place = node_at(yaml, event->start_mark);
    ConfigNode *node = config_alloc(yaml->file, sizeof *node);
    *node = place;
    size_t nodes_before = yaml->nodes++, bytes_before = yaml->bytes;
    const yaml_char_t *name = NULL;
    bool ok;
    if (event->type == YAML_ALIAS_EVENT) {
        ok = read_alias(yaml, node, (const char *)event->data.alias.anchor, error) &&
             (depth + node->height <= CONFIG_MAX_DEPTH || too_deep(&place, error));
    } else if (event->type == YAML_SCALAR_EVENT) {
        name = event->data.scalar.anchor;
        ok = read_scalar(yaml, node, event, error);
    } else {
        bool list = event->type == YAML_SEQUENCE_START_EVENT;
        name = list ? event->data.sequence_start.anchor : event->data.mapping_start.anchor;
        node->kind = list ? CONFIG_LIST : CONFIG_MAP;
        ok = read_items(yaml, node, depth, error);
    }
    if (ok && (yaml->nodes > CONFIG_MAX_NODES || yaml->bytes > CONFIG_MAX_BYTES))
        ok = config_fail(&place, error, "more than %d values or %d bytes, with aliases written out",
                         CONFIG_MAX_NODES, CONFIG_MAX_BYTES);
    if (ok && name) {
        Anchor *anchor = config_alloc(yaml->file, sizeof *anchor);
        *anchor = (Anchor){node, yaml->nodes - nodes_before, yaml->bytes - bytes_before};
        g_hash_table_replace(yaml->anchors, g_strdup((const char *)name), anchor);
    }
    return ok ? node : NULL;
}

static bool read_stream(YamlParser *yaml, GError **error)
{
    ConfigFile *file = yaml->file;
    bool ok = true;
    while (ok) {
        yaml_event_t event;
        if (!next_event(yaml, &event, error))
            return false;
        ConfigNode place = node_at(yaml, event.start_mark);
        switch (event.type) {
        case YAML_STREAM_END_EVENT:
            return file->root || config_fail(&place, error, "the file is empty");
        case YAML_DOCUMENT_START_EVENT:
            ok = !file->root || config_fail(&place, error, "a second document; keep one per file");
            break;
        case YAML_STREAM_START_EVENT:
        case YAML_DOCUMENT_END_EVENT:
            break;
        default:
            file->root = read_node(yaml, &event, 0, error);
            ok = file->root;
        }
        yaml_event_delete(&event);
    }
    return false;
}

ConfigFile *config_parse(const char *path, const char *text, size_t size, GError **error)
{
    g_autoptr(ConfigFile) file = new_file(path);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    YamlParser yaml = {.file = file, .text = text, .anchors = anchors, .pending = pending};
    yaml_parser_initialize(&yaml.parser);
    yaml_parser_set_input_string(&yaml.parser, (const unsigned char *)text, size);
    bool ok = read_stream(&yaml, error);
    yaml_parser_delete(&yaml.parser);
    return ok ? g_steal_pointer(&file) : NULL;
}

ConfigFile *config_load(const char *path, GError **error)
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
        return config_parse(path, text, size, error);
    return NULL;
}
