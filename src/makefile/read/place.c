#include "makefile/read/place.h"

#include <string.h>

#include "makefile/read/lines.h"

enum { MIN_MARKER_LENGTH = 6 };

// The starts of the comments below which `make depend` rewrites the file: makedepend's own, and
// those that a recipe searches for, as in sed '/^# Dependencies/q'.
static GPtrArray *tail_markers(const GArray *lines)
{
    enum { MAX_MARKERS = 32 };
    GPtrArray *markers = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(markers, g_strdup("DO NOT DELETE"));
    for (guint i = 0; i < lines->len && markers->len < MAX_MARKERS; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind != LINE_RECIPE ||
            !(span_contains(line->text, "sed ") || span_contains(line->text, "awk ")))
            continue;
        g_autofree char *recipe = g_strndup(line->text.start, line->text.length);
        for (const char *at = strchr(recipe, '/'); at; at = strchr(at + 1, '/')) {
            const char *start = at + 1 + strspn(at + 1, "^\\# ");
            size_t length = strcspn(start, "/\\$.*'\"");
            bool is_address = at > recipe && strchr("'\",", at[-1]);
            if (is_address && length >= MIN_MARKER_LENGTH && markers->len < MAX_MARKERS)
                g_ptr_array_add(markers, g_strndup(start, length));
        }
    }
    return markers;
}

static bool is_tail_marker(const MakefileLine *line, const GPtrArray *markers)
{
    if (line->kind != LINE_COMMENT || line->depth)
        return false;
    const char *words = line->value.start + strspn(line->value.start, "# ");
    for (guint i = 0; i < markers->len; i++) {
        if (strncmp(words, markers->pdata[i], strlen(markers->pdata[i])) == 0)
            return true;
    }
    return false;
}

// The index of the line that the block goes before.
static guint find_place(const GArray *lines)
{
    g_autoptr(GPtrArray) markers = tail_markers(lines);
    guint place = lines->len;
    bool splits_rule = false;
    for (guint i = lines->len; i-- > 0;) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        if (line->kind == LINE_RECIPE || line->kind == LINE_RULE)
            splits_rule = line->kind == LINE_RECIPE;
        if (!splits_rule && is_tail_marker(line, markers))
            place = i;
    }
    if (place > 0 && place < lines->len &&
        g_array_index(lines, MakefileLine, place - 1).kind == LINE_BLANK)
        place--;
    // A byte order mark must stay first.
    return place ? place : lines->len;
}

const char *place_in_makefile(const char *text)
{
    g_autoptr(GArray) lines = lines_read(text);
    guint place = find_place(lines);
    return place < lines->len ? g_array_index(lines, MakefileLine, place).text.start
                              : strchr(text, '\0');
}

const char *place_in_configure(const char *text)
{
    const char *place = NULL;
    for (const char *line = text; *line; line = text_next_line(line)) {
        if (g_str_has_prefix(line + strspn(line, " \t"), "AC_OUTPUT"))
            place = line;
    }
    return place;
}

// CMake's tokens that matter, as in cmake-language(7): a bracket comment or argument, a line
// comment, a quoted argument, an escape, a name (submatch 2) with its parenthesis, a parenthesis.
#define CMAKE_TOKEN                                                                                \
    "#?\\[(=*)\\[.*?\\]\\1\\]|#[^\\n]*|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\\\.|(\\w++)[ \\t]*\\(|[()]"

const char *place_in_cmake(const char *text)
{
    static const char *const openers[] = {"if",       "foreach", "while", "macro",
                                          "function", "block",   NULL};
    g_autoptr(GRegex) token = g_regex_new(CMAKE_TOKEN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int parentheses = 0, nesting = 0;
    bool has_project = false;
    for (g_regex_match(token, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *name = g_match_info_fetch(match, 2);
        g_autofree char *command = g_ascii_strdown(name ?: "", -1);
        if (*command && !parentheses) {
            has_project |= g_str_equal(command, "project");
            nesting += g_strv_contains(openers, command);
            nesting -= g_str_has_prefix(command, "end") && g_strv_contains(openers, command + 3);
        }
        parentheses += (*command || text[start] == '(') - (text[start] == ')');
        if (text[start] == ')' && has_project && !parentheses && !nesting)
            return text_next_line(text + end);
    }
    return NULL;
}
