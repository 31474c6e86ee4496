#include "makefile/read/scan.h"

#include <string.h>

#include "makefile/read/block.h"
#include "makefile/read/lines.h"

enum { MAX_NESTED = 100 }; // variables followed from one

struct Scan {
    GPtrArray *texts;
    GArray *lines; // of MakefileLine: only recipes, assignments and conditionals
};

static void add_lines(Scan *scan, char *text, bool with_defines)
{
    g_ptr_array_add(scan->texts, text);
    g_autoptr(GArray) lines = lines_read(text);
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind == LINE_RECIPE || line->kind == LINE_OTHER || line->name.length)
            g_array_append_val(scan->lines, *line);
        // The body of a define may be rules for $(eval).
        if (with_defines && line->kind == LINE_ASSIGNMENT && span_contains(line->text, "endef"))
            add_lines(scan, g_strndup(line->value.start, line->value.length), false);
    }
}

Scan *scan_new(char *const *paths, guint count)
{
    Scan *scan = g_new(Scan, 1);
    scan->texts = g_ptr_array_new_with_free_func(g_free);
    scan->lines = g_array_new(false, false, sizeof(MakefileLine));
    for (guint i = 0; i < count; i++) {
        g_autofree char *text = makefile_load(paths[i], NULL);
        g_auto(BlockParts) parts = {0};
        if (text && block_remove(text, paths[i], &parts, NULL))
            add_lines(scan, g_steal_pointer(&parts.own), true);
    }
    return scan;
}

void scan_free(Scan *scan)
{
    g_array_unref(scan->lines);
    g_ptr_array_unref(scan->texts);
    g_free(scan);
}

// Whether `word` stands in the span with one of `edges`, or nothing, on each side.
static bool has_word(TextSpan span, const char *word, const char *edges)
{
    const char *end = span.start + span.length;
    size_t length = strlen(word);
    for (const char *at = span.start; (at = memmem(at, end - at, word, length)); at++) {
        if ((at == span.start || strchr(edges, at[-1])) &&
            (at + length == end || strchr(edges, at[length])))
            return true;
    }
    return false;
}

static bool kind_sets(const Scan *scan, LineKind kind, const char *name)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind == kind && span_is(line->name, name))
            return true;
    }
    return false;
}

bool scan_assigns(const Scan *scan, const char *name)
{
    return kind_sets(scan, LINE_ASSIGNMENT, name);
}

bool scan_sets_per_target(const Scan *scan, const char *name)
{
    return kind_sets(scan, LINE_TARGET_ASSIGNMENT, name);
}

// Whether the reference from `start` to `end` is a word, or a whole quoted value as in CC="...".
// In a recipe it may follow another, as in $(QUIET)$(CC), which is then make's @ or a whole
// command.
static bool is_apart(const MakefileLine *line, const char *start, const char *end)
{
    TextSpan span = line->value;
    // In a define for $(eval), the dollar is doubled.
    start -= start > span.start && start[-1] == '$';
    char before = start > span.start ? start[-1] : ' ';
    char after = end < span.start + span.length ? *end : ' ';
    if (before == '"' || before == '\'')
        return after == before && start - 1 > span.start && start[-2] == '=';
    bool follows_quiet = line->kind == LINE_RECIPE && *span.start == '$' &&
                         !memchr(span.start, ' ', start - span.start);
    return (follows_quiet || strchr(" \t\n@-;&(", before)) && g_ascii_isspace(after);
}

// Functions that pass a text on, or run it, rather than read it.
static bool opens_neutral_function(const char *at)
{
    return g_str_has_prefix(at, "shell ") || g_str_has_prefix(at, "call ") ||
           g_str_has_prefix(at, "eval ") || g_str_has_prefix(at, "strip ");
}

static bool stands_alone(const MakefileLine *line, const char *name)
{
    const char *start = line->value.start, *end = start + line->value.length;
    size_t length = strlen(name);
    unsigned depth = 0; // in references that may read it
    for (const char *at = start; at < end; at++) {
        depth -= depth && strchr(")}", *at);
        bool opens = strchr("({", *at) && at > start && at[-1] == '$';
        bool is_name = opens && length + 1 < (size_t)(end - at) &&
                       memcmp(at + 1, name, length) == 0 && strchr(")}:", at[1 + length]);
        if (is_name && (depth || !is_apart(line, at - 1, at + length + 2)))
            return false;
        depth += depth ? strchr("({", *at) != NULL : opens && !opens_neutral_function(at + 1);
    }
    return true;
}

static bool is_expanded_at_once(const MakefileLine *line)
{
    TextSpan operator= {line->name.start, line->value.start - line->name.start};
    return line->kind == LINE_ASSIGNMENT &&
           (span_contains(operator, ":=") || span_contains(operator, "!="));
}

bool scan_only_runs(const Scan *scan, const char *name)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind != LINE_OTHER && !is_expanded_at_once(line) && !stands_alone(line, name))
            return false;
    }
    return true;
}

bool scan_reads_early(const Scan *scan, const char *name)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind == LINE_OTHER ? has_word(line->value, name, "(){}: \t")
                                     : is_expanded_at_once(line) && !stands_alone(line, name))
            return true;
    }
    return false;
}

// Adds the names that a value refers to. Of $(FLAGS_$(KIND)) that is "FLAGS_$", and KIND.
static void add_references(GPtrArray *names, TextSpan value)
{
    g_autofree char *text = g_strndup(value.start, value.length);
    for (const char *at = strchr(text, '$'); at && names->len < MAX_NESTED;
         at = strchr(at + 1, '$')) {
        if (at[1] != '(' && at[1] != '{')
            continue;
        size_t length = strcspn(at + 2, " :)}$");
        g_autofree char *name = g_strndup(at + 2, length + (length && at[2 + length] == '$'));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

static bool may_name(const char *reference, const char *name)
{
    return g_str_has_suffix(reference, "$") ? strncmp(reference, name, strlen(reference) - 1) == 0
                                            : g_str_equal(reference, name);
}

bool scan_nests(const Scan *scan, const char *outer, const char *inner)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(names, g_strdup(outer));
    for (guint next = 0; next < names->len; next++) {
        if (next && may_name(names->pdata[next], inner))
            return true;
        for (guint i = 0; i < scan->lines->len; i++) {
            const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
            if (span_is(line->name, names->pdata[next]))
                add_references(names, line->value);
        }
    }
    return false;
}

static bool kind_has(const Scan *scan, LineKind kind, const char *word)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind == kind && has_word(line->value, word, " \t\r\n\\@\"'"))
            return true;
    }
    return false;
}

bool scan_recipes_have(const Scan *scan, const char *word)
{
    return kind_has(scan, LINE_RECIPE, word);
}

bool scan_recipes_write(const Scan *scan, const char *name)
{
    g_autofree char *tight = g_strconcat(">", name, NULL);
    g_autofree char *spaced = g_strconcat("> ", name, NULL);
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind == LINE_RECIPE &&
            (span_contains(line->value, tight) || span_contains(line->value, spaced)))
            return true;
    }
    return false;
}

bool scan_gives_to_other(const Scan *scan, const Compilers *compilers, const char *name,
                         const char *own)
{
    for (guint i = 0; i < scan->lines->len; i++) {
        const MakefileLine *line = &g_array_index(scan->lines, MakefileLine, i);
        if (line->kind != LINE_RECIPE || !has_word(line->value, name, "$(){} \t\r\"") ||
            *line->value.start == '#')
            continue;
        g_autofree char *text = g_strndup(line->value.start, line->value.length);
        g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n@;&|\"'", -1);
        for (char **word = words; *word; word++) {
            const char *value = strchr(*word, '=') ? strrchr(*word, '=') + 1 : *word;
            if (*value != '$' && !g_str_equal(value, own) && compilers_find(compilers, value))
                return true;
        }
    }
    return false;
}

const char *scan_special_link(const Scan *scan)
{
    static const char *const options[] = {"-static", "-static-pie", "-nostdlib", "-m32", NULL};
    for (const char *const *option = options; *option; option++) {
        if (kind_has(scan, LINE_RECIPE, *option) || kind_has(scan, LINE_TARGET_ASSIGNMENT, *option))
            return *option;
    }
    return NULL;
}

bool scan_file_includes(const char *path, const char *name)
{
    g_autofree char *text = makefile_load(path, NULL);
    g_autoptr(GArray) lines = lines_read(text && strstr(text, name) ? text : "");
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind == LINE_INCLUDE && has_word(line->value, name, " \t/"))
            return true;
    }
    return false;
}

bool scan_file_names_paths(const char *path)
{
    g_autofree char *text = makefile_load(path, NULL);
    g_autoptr(GArray) lines = lines_read(text ?: "");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind == LINE_RULE && span_contains(line->text, "/"))
            return true;
        if (line->kind == LINE_RULE)
            add_references(names, line->text);
    }
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        for (guint j = 0; j < names->len; j++) {
            if (span_is(line->name, names->pdata[j]) && span_contains(line->value, "/"))
                return true;
        }
    }
    return false;
}

GStrv scan_included_files(const char *path)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new();
    g_autofree char *text = makefile_load(path, NULL);
    g_autoptr(GArray) lines = lines_read(text ?: "");
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind != LINE_INCLUDE)
            continue;
        g_autofree char *value = g_strndup(line->value.start, line->value.length);
        g_auto(GStrv) names = g_strsplit_set(value, " \t", -1);
        for (char **name = names; *name; name++) {
            if (**name && **name != '/' && !strchr(*name, '$') && !strstr(*name, ".."))
                g_strv_builder_add(files, *name + (g_str_has_prefix(*name, "./") ? 2 : 0));
        }
    }
    return g_strv_builder_end(files);
}

GStrv scan_included_blocks(const char *makefile, const char *folder)
{
    g_autoptr(GStrvBuilder) adapted = g_strv_builder_new();
    g_auto(GStrv) included = scan_included_files(makefile);
    for (char **name = included; *name; name++) {
        g_autofree char *path = g_canonicalize_filename(*name, folder);
        g_autofree char *content = block_read(path);
        if (content)
            g_strv_builder_add(adapted, *name);
    }
    return g_strv_builder_end(adapted);
}
