// Runs during the build: prints the tables of config_prepared.h for the YAML files that it is
// given.
#include "definition/config_prepared.h"

#include <stdio.h>

static GString *bytes;
static GArray *nodes;

static unsigned add_text(const char *text, size_t size)
{
    unsigned start = bytes->len;
    g_string_append_len(bytes, text, (gssize)size + 1);
    return start;
}

// Returns the position of the first; the others follow it.
static unsigned add_nodes(const ConfigNode *const *items, size_t count)
{
    unsigned first = nodes->len;
    g_array_set_size(nodes, first + count);
    for (size_t i = 0; i < count; i++) {
        const ConfigNode *node = items[i];
        unsigned start = node->kind == CONFIG_SCALAR
                             ? add_text(node->text, strlen(node->text))
                             : add_nodes((const ConfigNode **)node->items, node->count);
        g_array_index(nodes, PreparedNode, first + i) =
            (PreparedNode){node->kind, node->line, node->column, node->count, start};
    }
    return first;
}

static bool print_file(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_get_contents(path, &text, &size, error))
        return false;
    g_autoptr(ConfigFile) file = config_parse(path, text, size, error);
    if (!file)
        return false;
    const ConfigNode *root = config_root(file);
    unsigned start = add_text(text, size);
    printf("{%u, %zu, %u},\n", start, size, add_nodes(&root, 1));
    return true;
}

int main(int argc, char **argv)
{
    bytes = g_string_new(NULL);
    nodes = g_array_new(FALSE, FALSE, sizeof(PreparedNode));
    puts("#include \"definition/config_prepared.h\"\n"
         "const PreparedFile prepared_files[] = {");
    for (int i = 1; i < argc; i++) {
        g_autoptr(GError) error = NULL;
        if (!print_file(argv[i], &error)) {
            fprintf(stderr, "%s\n", error->message);
            return 1;
        }
    }
    puts("{0}};\nconst PreparedNode prepared_nodes[] = {");
    for (unsigned i = 0; i < nodes->len; i++) {
        const PreparedNode *node = &g_array_index(nodes, PreparedNode, i);
        printf("{%u, %u, %u, %u, %u},\n", node->kind, node->line, node->column, node->count,
               node->start);
    }
    puts("};\nconst unsigned char prepared_bytes[] = {");
    for (size_t i = 0; i < bytes->len; i++)
        printf("%u,%s", (unsigned char)bytes->str[i], i % 24 == 23 ? "\n" : "");
    puts("};");
    return fflush(stdout) != 0 || ferror(stdout);
}
