#include "makefile/read/lines.h"

#include <string.h>
#include <sys/stat.h>

#include "common/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef struct {
    const char *next;
    unsigned depth;
    char recipe_prefix;
    bool in_rule; // a line that starts with the prefix is a recipe
} LineReader;

const char *text_next_line(const char *at)
{
    at = strchrnul(at, '\n');
    return *at ? at + 1 : at;
}

bool span_is(TextSpan span, const char *text)
{
    return span.length == strlen(text) && (!span.length || !memcmp(span.start, text, span.length));
}

bool span_contains(TextSpan span, const char *text)
{
    return span.length && memmem(span.start, span.length, text, strlen(text));
}

static TextSpan between(const char *start, const char *end)
{
    return (TextSpan){start, end - start};
}

static TextSpan trimmed(const char *start, const char *end)
{
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return between(start, end);
}

static const char *end_of(TextSpan span)
{
    return span.start + span.length;
}

// An odd number of backslashes before the line end continues the line.
static bool is_continued(const char *start, const char *end)
{
    if (end > start && end[-1] == '\r')
        end--;
    const char *first = end;
    while (first > start && first[-1] == '\\')
        first--;
    return (end - first) % 2;
}

static TextSpan take_logical_line(LineReader *reader)
{
    const char *start = reader->next;
    for (bool more = true; more && *reader->next;) {
        const char *end = strchrnul(reader->next, '\n');
        more = is_continued(reader->next, end);
        reader->next = *end ? end + 1 : end;
    }
    return between(start, reader->next);
}

static TextSpan first_word(TextSpan span)
{
    size_t length = 0;
    while (length < span.length && !g_ascii_isspace(span.start[length]) &&
           span.start[length] != '(')
        length++;
    return (TextSpan){span.start, length};
}

static TextSpan after_first_word(TextSpan span)
{
    return trimmed(end_of(first_word(span)), end_of(span));
}

static bool starts_with_any(TextSpan span, const char *const *words)
{
    for (TextSpan word = first_word(span); *words; words++) {
        if (span_is(word, *words))
            return true;
    }
    return false;
}

#define STARTS_WITH(span, ...) starts_with_any(span, (const char *const[]){__VA_ARGS__, NULL})

static TextSpan without_modifiers(TextSpan span)
{
    while (STARTS_WITH(span, "override", "export", "private") && after_first_word(span).length)
        span = after_first_word(span);
    return span;
}

// The first of `characters` that is not escaped or inside a variable reference, or NULL.
static const char *find_outside_references(TextSpan span, const char *characters)
{
    size_t depth = 0;
    for (const char *at = span.start; at < end_of(span); at++) {
        if (*at == '\\' && at + 1 < end_of(span))
            at++;
        else if ((*at == '(' || *at == '{') && (depth || (at > span.start && at[-1] == '$')))
            depth++;
        else if (depth)
            depth -= *at == ')' || *at == '}';
        else if (strchr(characters, *at))
            return at;
    }
    return NULL;
}

static bool read_assignment(TextSpan span, MakefileLine *line)
{
    span = without_modifiers(span);
    const char *sign = find_outside_references(span, ":=;#");
    if (!sign)
        return false;
    const char *equals = sign;
    while (equals + 1 < end_of(span) && *equals == ':')
        equals++;
    if (*equals != '=')
        return false;
    if (sign == equals && sign > span.start && strchr("+?!", sign[-1]))
        sign--;
    line->name = trimmed(span.start, sign);
    line->value = trimmed(equals + 1, end_of(span));
    return true;
}

// Takes the lines up to the matching endef.
static void read_define(LineReader *reader, TextSpan header, MakefileLine *line)
{
    const char *body = reader->next, *body_end = body;
    line->name = first_word(after_first_word(header));
    for (size_t depth = 1; depth && *reader->next;) {
        body_end = reader->next;
        TextSpan inner = take_logical_line(reader);
        if (*inner.start == reader->recipe_prefix)
            continue;
        inner = trimmed(inner.start, end_of(inner));
        depth += STARTS_WITH(inner, "define");
        depth -= STARTS_WITH(inner, "endef");
    }
    line->value = trimmed(body, body_end);
    line->text = between(line->text.start, reader->next);
}

static LineKind read_statement(LineReader *reader, TextSpan span, MakefileLine *line)
{
    if (STARTS_WITH(without_modifiers(span), "define")) {
        read_define(reader, without_modifiers(span), line);
        return LINE_ASSIGNMENT;
    }
    if (read_assignment(span, line)) {
        if (span_is(line->name, ".RECIPEPREFIX"))
            reader->recipe_prefix = line->value.length ? *line->value.start : '\t';
        return LINE_ASSIGNMENT;
    }
    if (STARTS_WITH(span, "include", "-include", "sinclude")) {
        line->value = after_first_word(span);
        return LINE_INCLUDE;
    }
    const char *colon = find_outside_references(span, ":#");
    if (!colon || *colon != ':' || STARTS_WITH(span, "vpath"))
        return LINE_OTHER;
    if (read_assignment(trimmed(colon + 1, end_of(span)), line))
        return LINE_TARGET_ASSIGNMENT;
    return LINE_RULE;
}

static LineKind read_kind(LineReader *reader, MakefileLine *line)
{
    TextSpan span = line->value;
    if (reader->in_rule && *line->text.start == reader->recipe_prefix)
        return LINE_RECIPE;
    if (!span.length)
        return LINE_BLANK;
    if (*span.start == '#')
        return LINE_COMMENT;
    if (STARTS_WITH(span, "ifeq", "ifneq", "ifdef", "ifndef", "else", "endif", "endif#")) {
        if (*span.start == 'i')
            reader->depth++;
        else if (!STARTS_WITH(span, "else") && reader->depth)
            reader->depth--;
        return LINE_OTHER;
    }
    LineKind kind = read_statement(reader, span, line);
    reader->in_rule = kind == LINE_RULE;
    return kind;
}

GArray *lines_read(const char *text)
{
    GArray *lines = g_array_new(false, false, sizeof(MakefileLine));
    LineReader reader = {.next = text, .recipe_prefix = '\t'};
    size_t skipped = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    for (; *reader.next; skipped = 0) {
        MakefileLine line = {.depth = reader.depth};
        line.text = take_logical_line(&reader);
        line.value = trimmed(line.text.start + skipped, end_of(line.text));
        line.kind = read_kind(&reader, &line);
        g_array_append_val(lines, line);
    }
    return lines;
}

static bool check_loadable(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, "%s is not a regular file; name a Makefile", path);
    if (status.st_size > MAKEFILE_MAX_BYTES)
        return error_set(error, "%s is larger than %d MiB; build it with prof-wrap instead", path,
                         MAKEFILE_MAX_BYTES >> 20);
    return true;
}

char *makefile_load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!check_loadable(path, error) || !g_file_get_contents(path, &text, &length, error))
        return NULL;
    if (strlen(text) != length)
        error_set(error,
                  "%s has NUL bytes, which make cannot read; if it is UTF-16, save it as UTF-8",
                  path);
    else if (strchr(text, '\r') && !strchr(text, '\n'))
        error_set(error,
                  "%s has lines that end in CR alone, which make cannot read; save it with LF",
                  path);
    else
        return g_steal_pointer(&text);
    return NULL;
}

bool makefile_is_same(const char *path, const char *other)
{
    struct stat one, another;
    return stat(path, &one) == 0 && stat(other, &another) == 0 && one.st_dev == another.st_dev &&
           one.st_ino == another.st_ino;
}
