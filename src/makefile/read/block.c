#include "makefile/read/block.h"

#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/paths.h"
#include "common/words.h"
#include "makefile/read/lines.h"
#include "makefile/read/place.h"

#define BEGIN "# >>> profwrap block, format "
#define END "# <<< profwrap block "
#define UNTERMINATED " (the line before the block had no line end)"
#define OTHER "# Also in: "

enum { FORMAT = 2, CHECKSUM_LENGTH = 8 };

static char *checksum(const char *content)
{
    char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1);
    sum[CHECKSUM_LENGTH] = '\0';
    return sum;
}

// Splitting keeps this linear, which g_string_replace() is not.
static char *replace(const char *text, const char *old, const char *new)
{
    g_auto(GStrv) parts = g_strsplit(text, old, -1);
    return g_strjoinv(new, parts);
}

// Markers are found by physical line, so that no slip of the reader can hide a block.
static const char *find_line(const char *from, const char *start)
{
    for (size_t length = strlen(start); *from; from = text_next_line(from)) {
        if (strncmp(from, start, length) == 0)
            return from;
    }
    return NULL;
}

static unsigned line_number(const char *text, const char *line)
{
    unsigned number = 1;
    for (; text < line; text = text_next_line(text))
        number++;
    return number;
}

// The end of the text before `at`, less one line end if there is one.
static const char *before_line_end(const char *text, const char *at, bool crlf)
{
    if (at == text || at[-1] != '\n')
        return at;
    return at - 1 - (crlf && at - 1 > text && at[-2] == '\r');
}

static long format_of(const char *begin)
{
    return strtol(begin + strlen(BEGIN), NULL, 10);
}

static bool check_markers(const char *text, const char *begin, const char *end, const char *path,
                          GError **error)
{
    const char *stray = !begin || (end && end < begin) ? end : !end ? begin : NULL;
    if (!stray)
        stray = find_line(text_next_line(begin), BEGIN) ?: find_line(text_next_line(end), END);
    if (stray)
        return error_set(error,
                         "%s:%u: a file can have one profwrap block, between a \"# >>>\" and "
                         "a \"# <<<\" line; mend or delete this one by hand",
                         path, line_number(text, stray));
    if (format_of(begin) < 1 || format_of(begin) > FORMAT)
        return error_set(error, "%s:%u: this block is from a later profwrap; use that version",
                         path, line_number(text, begin));
    return true;
}

bool block_remove(const char *text, const char *path, BlockParts *result, GError **error)
{
    *result = (BlockParts){0};
    const char *begin = find_line(text, BEGIN), *end = find_line(text, END);
    if (!begin && !end) {
        result->own = g_strdup(text);
        return true;
    }
    if (!check_markers(text, begin, end, path, error))
        return false;
    g_assert(begin && end);
    const char *first = text_next_line(begin), *rest = text_next_line(end);
    g_autofree char *content = g_strndup(first, end - first);
    result->content = replace(content, "\r\n", "\n");
    g_autofree char *sum = checksum(result->content);
    result->edited = !g_str_has_prefix(end + strlen(END), sum);

    bool crlf = first[-2] == '\r';
    result->is_outdated = format_of(begin) < FORMAT;
    const char *cut = result->is_outdated ? before_line_end(text, begin, crlf) : begin;
    if (cut > text && cut[-1] != '\n')
        cut = begin; // the blank line that starts a format 1 block has gone
    else if (!*rest && span_contains((TextSpan){end, rest - end}, UNTERMINATED))
        cut = before_line_end(text, cut, crlf);
    g_autofree char *before = g_strndup(text, cut - text);
    result->own = g_strconcat(before, rest, NULL);
    return true;
}

void block_parts_clear(BlockParts *parts)
{
    g_clear_pointer(&parts->own, g_free);
    g_clear_pointer(&parts->content, g_free);
}

char *block_read(const char *path)
{
    g_autofree char *text = makefile_load(path, NULL);
    g_auto(BlockParts) parts = {0};
    return text && block_remove(text, path, &parts, NULL) ? g_steal_pointer(&parts.content) : NULL;
}

bool block_precedes_settings(const char *text)
{
    g_autoptr(GArray) below = lines_read(find_line(text, END) ?: "");
    for (guint i = 0; i < below->len; i++) {
        LineKind kind = g_array_index(below, MakefileLine, i).kind;
        if (kind == LINE_ASSIGNMENT || kind == LINE_INCLUDE || kind == LINE_OTHER)
            return true;
    }
    return false;
}

char *block_insert(const char *own, const MarkedBlock *block, const char *path, GError **error)
{
    static const struct {
        const char *(*place)(const char *text);
        const char *anchor, *advice;
    } kinds[] = {
        [BLOCK_DEFAULT] = {place_in_makefile, NULL, "Skip it: make PROFWRAP=0"},
        [BLOCK_OPT_IN] = {place_in_makefile, NULL, "Use it: make PROFWRAP=1"},
        [BLOCK_AUTOMAKE] = {place_in_configure, "AC_OUTPUT",
                            "Use it: ./configure --enable-profwrap"},
        [BLOCK_CMAKE] = {place_in_cmake, "project()", "Use it: cmake -DPROFWRAP=ON"},
    };
    const char *at = kinds[block->kind].place(own);
    if (!at) {
        error_set(error, "%s has no %s to put the block beside; build with prof-wrap instead", path,
                  kinds[block->kind].anchor);
        return NULL;
    }
    bool unterminated = at > own && at[-1] != '\n';
    g_autofree char *sum = checksum(block->content);
    g_autofree char *text =
        g_strdup_printf("%s" BEGIN "%d. %s. Remove it: prof-adapt --revert\n%s" END "%s%s\n",
                        unterminated ? "\n" : "", FORMAT, kinds[block->kind].advice, block->content,
                        sum, unterminated ? UNTERMINATED : "");
    const char *first_end = strchr(own, '\n');
    bool crlf = first_end && first_end > own && first_end[-1] == '\r';
    g_autofree char *in_style = replace(text, "\n", crlf ? "\r\n" : "\n");
    g_autofree char *before = g_strndup(own, at - own);
    return g_strconcat(before, in_style, at, NULL);
}

char *block_content(const char *body, char *const *others, bool for_automake)
{
    GString *content = g_string_new(NULL);
    for (; others && *others; others++)
        g_string_append_printf(content, OTHER "%s\n", *others);
    g_string_append(content, body);
    // Automake takes a conditional in the first column for one of its own.
    if (for_automake) {
        g_string_replace(content, "ifneq ", " ifneq ", 0);
        g_string_replace(content, "\nelse ", "\n else ", 0);
        g_string_replace(content, "\nendif\n", "\n endif\n", 0);
    }
    return g_string_free(content, false);
}

GStrv block_others(const char *content)
{
    g_autoptr(GStrvBuilder) others = g_strv_builder_new();
    for (const char *at = content; at && (at = find_line(at, OTHER)); at = text_next_line(at)) {
        g_autofree char *path = g_strndup(at + strlen(OTHER), strcspn(at + strlen(OTHER), "\n"));
        g_strv_builder_add(others, path);
    }
    return g_strv_builder_end(others);
}

char *block_template(const char *name, GError **error, ...)
{
    g_autofree char *path = paths_template(name);
    char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error))
        return NULL;
    va_list pairs;
    va_start(pairs, error);
    for (const char *key; (key = va_arg(pairs, const char *));) {
        g_autofree char *placeholder = g_strconcat("@", key, "@", NULL);
        g_autofree char *previous = text;
        text = replace(previous, placeholder, va_arg(pairs, const char *));
    }
    va_end(pairs);
    return text;
}

char *block_quote(const char *word, GError **error)
{
    for (const char *at = word; *at; at++) {
        if (g_ascii_iscntrl(*at)) {
            g_autofree char *shown = g_strescape(word, NULL);
            error_set(error, "\"%s\" has a control character, which a Makefile cannot hold", shown);
            return NULL;
        }
    }
    g_autofree char *quoted = shell_word(word);
    GString *text = g_string_new(NULL);
    for (const char *at = quoted; *at; at++) {
        // Closing the quotes keeps the user's backslashes from escaping ours.
        if (*at == '#' && at[-1] == '\\')
            g_string_append(text, "''");
        if (*at == '#' || *at == '$')
            g_string_append_c(text, *at == '#' ? '\\' : '$');
        g_string_append_c(text, *at);
    }
    return g_string_free(text, false);
}
