// In the listing, a function starts with "define ... @NAME(" and ends with "}". Between them only
// labels start in the first column: "for.cond:    ; preds = %for.inc, %entry".
#include "loops/clang_blocks.h"

#include "common/error.h"

#include <string.h>

// A block's letter is its block_role, with bits for a block's `calls` and `is_dead_end`.
enum { CALLS = 0x80, DEAD_END = 0x01 };

static unsigned bits_of(const char *instruction)
{
    if (g_str_has_prefix(instruction, "  unreachable"))
        return DEAD_END;
    if (!strstr(instruction, " call ") || strstr(instruction, "@llvm.") ||
        strstr(instruction, "@__cyg_profile_func_"))
        return 0;
    return CALLS;
}

static char role_of(const char *label)
{
    static const char *const bodies[] = {"for.body", "while.body", "omp.inner.for.body", NULL};
    // A numeral at the end makes a name unique.
    size_t length = strcspn(label, "0123456789");
    if (label[length + strspn(label + length, "0123456789")])
        return ROLE_OTHER;
    g_autofree char *name = g_strndup(label, length);
    if (g_strv_contains(bodies, name))
        return ROLE_LOOP_BODY;
    if (strcmp(name, "catch") == 0)
        return ROLE_CATCH;
    return strcmp(name, "if.then") == 0 ? ROLE_THEN : ROLE_OTHER;
}

static GVariant *describe_function(const GPtrArray *label_lines, GHashTable *bits)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char **rests = g_new(char *, label_lines->len);
    g_autoptr(GString) roles = g_string_new(NULL);
    for (guint i = 0; i < label_lines->len; i++) {
        rests[i] = label_lines->pdata[i];
        char *label = strsep(&rests[i], ":");
        g_hash_table_insert(numbers, label, GUINT_TO_POINTER(BLOCK_FIRST + i));
        g_string_append_c(roles,
                          role_of(label) | GPOINTER_TO_UINT(g_hash_table_lookup(bits, label)));
    }
    GVariantBuilder edges = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(uu)"));
    for (guint i = 0; i < label_lines->len; i++) {
        for (char *word; (word = strsep(&rests[i], " ,"));) {
            guint from =
                *word == '%' ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, word + 1)) : 0;
            if (from)
                g_variant_builder_add(&edges, "(uu)", from, BLOCK_FIRST + i);
        }
    }
    return g_variant_ref_sink(g_variant_new("(^aya(uu))", roles->str, &edges));
}

// Odd names are quoted, with escapes such as \C3; one that starts with \01 is an assembler name.
static char *function_name(const char *start)
{
    start += *start == '"';
    start += g_str_has_prefix(start, "\\01") ? strlen("\\01") : 0;
    g_autofree char *escaped = g_strdelimit(g_strndup(start, strcspn(start, "\"(")), "\\", '%');
    return g_uri_unescape_string(escaped, NULL) ?: g_steal_pointer(&escaped);
}

GHashTable *clang_blocks_read(char *listing)
{
    GHashTable *functions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_variant_unref);
    g_autoptr(GPtrArray) label_lines = g_ptr_array_new();
    g_autoptr(GHashTable) bits = g_hash_table_new(NULL, NULL); // label line -> bits of its letter
    const char *name = NULL;
    for (char *line; (line = strsep(&listing, "\n"));) {
        if (g_str_has_prefix(line, "define ")) {
            name = strchr(line, '@');
            g_ptr_array_set_size(label_lines, 0);
        } else if (name && *line == '}') {
            g_hash_table_insert(functions, function_name(name + 1),
                                describe_function(label_lines, bits));
            name = NULL;
        } else if (name && *line && *line != ' ' && *line != ';') {
            g_ptr_array_add(label_lines, line);
        } else if (name && label_lines->len) {
            void *label = label_lines->pdata[label_lines->len - 1];
            unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(bits, label));
            g_hash_table_insert(bits, label, GUINT_TO_POINTER(known | bits_of(line)));
        }
    }
    return functions;
}

static bool has_edge(const struct graph *graph, uint32_t from, uint32_t to)
{
    // A switch has many ways out, and the block after it many ways in: look at the shorter side.
    const struct edge *in = graph->blocks[to].first_in;
    const struct block *source = &graph->blocks[from];
    for (uint32_t i = 0; i < source->out_count && in; i++, in = in->next_in)
        if (source->out[i].to == to || in->from == from)
            return true;
    return false;
}

bool clang_blocks_apply(GVariant *blocks, struct graph *graph, GError **error)
{
    const char *roles = "";
    g_autoptr(GVariantIter) listed = NULL;
    if (blocks)
        g_variant_get(blocks, "(^&aya(uu))", &roles, &listed);
    bool fits = blocks && strlen(roles) == graph->block_count - BLOCK_FIRST;

    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    g_array_append_vals(edges, graph->edges, graph->edge_count);
    for (struct edge edge = {0};
         fits && g_variant_iter_next(listed, "(uu)", &edge.from, &edge.to);) {
        fits =
            MIN(edge.from, edge.to) >= BLOCK_FIRST && MAX(edge.from, edge.to) < graph->block_count;
        if (fits && !has_edge(graph, edge.from, edge.to))
            g_array_append_val(edges, edge);
    }
    if (!fits)
        return error_set(error, "clang's listing of %s does not match its control-flow notes",
                         graph->name);
    graph_set_edges(graph, edges);
    graph->end_line = 0; // clang gives the end of the first block
    for (uint32_t block = BLOCK_FIRST; block < graph->block_count; block++) {
        unsigned char letter = roles[block - BLOCK_FIRST];
        graph->blocks[block].role = letter & ~(CALLS | DEAD_END);
        graph->blocks[block].is_dead_end = letter & DEAD_END;
        graph->blocks[block].calls = letter & CALLS;
    }
    return true;
}
