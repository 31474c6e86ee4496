#include "report/text.h"

#include "profile/names.h"

#include <math.h>
#include <time.h>

#define ELLIPSIS ".."

enum { TELLING_NAME_WIDTH = 9 };

static bool is_unprintable(gunichar character)
{
    GUnicodeType type = g_unichar_type(character);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

// The length of the printable ASCII at the start, which for most texts is all.
static size_t plain_length(const char *text)
{
    const char *at = text;
    while (*at >= ' ' && *at <= '~')
        at++;
    return at - text;
}

char *text_printable(const char *bytes)
{
    const char *at = bytes + plain_length(bytes);
    if (!*at)
        return g_strdup(bytes);

    GString *text = g_string_new_len(bytes, at - bytes);
    while (*at) {
        gunichar character = g_utf8_get_char_validated(at, -1);
        bool valid = g_unichar_validate(character);
        const char *next = valid ? g_utf8_next_char(at) : at + 1;
        if (valid && !is_unprintable(character))
            g_string_append_len(text, at, next - at);
        else if (*at == '\n' || *at == '\t' || *at == '\r')
            g_string_append(text, *at == '\n' ? "\\n" : *at == '\t' ? "\\t" : "\\r");
        else if (next == at + 1)
            g_string_append_printf(text, "\\x%02x", (unsigned char)*at);
        else
            g_string_append_printf(text, "\\u%04x", character);
        at = next;
    }
    return g_string_free(text, FALSE);
}

static unsigned character_width(const char *at)
{
    if ((unsigned char)*at < 0x80)
        return 1;
    gunichar character = g_utf8_get_char(at);
    return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

unsigned text_width(const char *text)
{
    unsigned width = plain_length(text);
    for (const char *at = text + width; *at; at = g_utf8_next_char(at))
        width += character_width(at);
    return width;
}

size_t text_line_length(const char *text, unsigned width)
{
    const char *at = text, *space = NULL;
    for (unsigned used = 0; *at && (at == text || used + character_width(at) <= width);) {
        used += character_width(at);
        at = g_utf8_next_char(at);
        space = *at == ' ' && at[-1] != ' ' && 2 * used > width ? at : space;
    }
    return (*at && space ? space : at) - text;
}

// Takes printable text, and gives what fits: `start` columns from its start, the rest from its end.
static char *cut(char *text, unsigned width, unsigned start, const char *mark)
{
    unsigned rest = text_width(text);
    if (rest <= width)
        return text;
    const char *ellipsis = width >= strlen(mark) ? mark : "";
    width -= strlen(ellipsis);
    const char *at = text;
    unsigned used = 0;
    for (; used + character_width(at) <= MIN(start, width); at = g_utf8_next_char(at))
        used += character_width(at);
    int head = (int)(at - text);
    for (rest -= used; rest > (start < width ? width - used : 0); at = g_utf8_next_char(at))
        rest -= character_width(at);
    char *fitted = g_strdup_printf("%.*s%s%s", head, text, ellipsis, at);
    g_free(text);
    return fitted;
}

char *text_fit(const char *bytes, unsigned width)
{
    return cut(text_printable(bytes), width, width, ELLIPSIS);
}

char *text_fit_path(const char *bytes, unsigned width)
{
    // Two dots would read as the folder above.
    return cut(text_printable(bytes), width, 0, "...");
}

// What follows the outermost scope of a bare name; NULL if it has none.
static const char *without_scope(const char *name)
{
    const char *colons = strstr(name, "::");
    return colons && colons[2] ? colons + 2 : NULL;
}

// The width of a name before a tag such as " [OpenMP 1]".
static unsigned untagged_width(const char *name)
{
    return text_width(name) - text_width(strstr(name, " [") ?: "");
}

// A name such as "apply" or "operator()" says little without its class.
static bool is_telling(const char *name)
{
    return name && untagged_width(name) >= TELLING_NAME_WIDTH &&
           !g_str_has_prefix(name, "operator");
}

unsigned text_least_name_width(const char *bytes)
{
    g_autofree char *printable = text_printable(bytes);
    g_autofree char *bare = function_name_bare(printable);
    const char *name = bare;
    while (is_telling(without_scope(name)))
        name = without_scope(name);
    return text_width(name);
}

char *text_abridge_name(const char *bytes, unsigned width)
{
    static const struct {
        unsigned template_depth;
        bool parameters;
    } steps[] = {{G_MAXUINT, true}, {1, true}, {0, true}, {1, false}, {0, false}};

    g_autofree char *name = text_printable(bytes);
    if (text_width(name) <= width)
        return g_steal_pointer(&name);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *shorter =
            function_name_abridged(name, steps[i].template_depth, steps[i].parameters);
        if (text_width(shorter) <= width)
            return g_steal_pointer(&shorter);
    }
    return function_name_bare(name);
}

char *text_fit_name(const char *bytes, unsigned width)
{
    g_autofree char *abridged = text_abridge_name(bytes, width);
    const char *inner = abridged;
    while (text_width(inner) > width && without_scope(inner))
        inner = without_scope(inner);
    GString *name = g_string_new(inner);
    if (text_width(inner) > width)
        g_string_replace(name, " [OpenMP ", " [", 0);
    // Names often differ only at their end, so the middle goes.
    unsigned tag = text_width(name->str) - untagged_width(name->str);
    return cut(g_string_free(name, FALSE), width, (width - MIN(width, tag + strlen(ELLIPSIS))) / 2,
               ELLIPSIS);
}

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

// The start of the first word of `name` in which it differs from `other`; its length if none.
static size_t first_difference(const char *name, const char *other)
{
    size_t at = 0;
    while (name[at] && name[at] == other[at])
        at++;
    while (at > 0 && is_in_word(name[at - 1]) && (is_in_word(name[at]) || is_in_word(other[at])))
        at--;
    while (name[at] && !is_in_word(name[at]) && name[at] != '*' && name[at] != '&')
        at++;
    return at;
}

char *text_fit_name_among(const char *bytes, const char *const *others, size_t count,
                          unsigned width)
{
    g_autofree char *fitted = text_fit_name(bytes, width);
    g_autofree char *name = function_name_abridged(bytes, G_MAXUINT, true);
    g_autofree char *bare = function_name_bare(bytes);
    const char *last_part = g_strrstr(bare, "::") ? g_strrstr(bare, "::") + 2 : bare;
    size_t length = strlen(name);
    g_autofree bool *tells = g_new0(bool, length + 1);
    for (size_t i = 0; i < count; i++) {
        if (!strstr(others[i], last_part) || g_str_equal(others[i], bytes))
            continue;
        g_autofree char *other_fitted = text_fit_name(others[i], width);
        g_autofree char *other = function_name_abridged(others[i], G_MAXUINT, true);
        g_autofree char *other_bare = function_name_bare(others[i]);
        if (g_str_equal(other_fitted, fitted) ||
            (g_str_equal(other_bare, bare) && !strpbrk(fitted, "<(")))
            tells[first_difference(name, other)] = true;
    }
    g_autoptr(GString) words = g_string_new(NULL);
    for (size_t at = 0; at < length; at++) {
        if (!tells[at])
            continue;
        g_string_append_printf(words, "%s%c", words->len ? "," : "", name[at]);
        while (is_in_word(name[at]) && is_in_word(name[at + 1]))
            g_string_append_c(words, name[++at]);
    }
    unsigned brackets = strlen(" []");
    if (words->len == 0 || width < 3 * brackets)
        return g_steal_pointer(&fitted);
    g_autofree char *whole_tag = text_printable(words->str);
    unsigned room = MAX(width / 3, width - MIN(width, text_least_name_width(bytes) + brackets));
    g_autofree char *start =
        text_fit_name(bare, width - brackets - MIN(room, text_width(whole_tag)));
    // A name that has lost a scope leaves more room than it was asked to.
    room = width - brackets - text_width(start);
    g_autofree char *tag = cut(g_steal_pointer(&whole_tag), room, room / 2, ELLIPSIS);
    return g_strdup_printf("%s [%s]", start, tag);
}

// Three significant digits.
static char *with_unit(double value, const char *unit)
{
    int decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0;
    return g_strdup_printf("%.*f %s", decimals, value, unit);
}

char *text_duration(double ns)
{
    if (fabs(ns) >= 999.5e6)
        return with_unit(ns / 1e9, "s");
    if (fabs(ns) >= 999.5e3)
        return with_unit(ns / 1e6, "ms");
    if (fabs(ns) >= 999.5)
        return with_unit(ns / 1e3, "us");
    return fabs(ns) < 0.5 ? g_strdup("0") : g_strdup_printf("%.0f ns", ns);
}

char *text_bytes(guint64 bytes)
{
    // g_format_size would join the unit with a no-break space, which is not ASCII.
    char *text = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
    GString *plain = g_string_new(bytes ? text : "0");
    g_free(text);
    g_string_replace(plain, "\u00a0", " ", 0);
    g_string_replace(plain, "bytes", "B", 0);
    g_string_replace(plain, "byte", "B", 0);
    return g_string_free(plain, FALSE);
}

char *text_date(guint64 unix_ns)
{
    time_t seconds = (time_t)(unix_ns / 1000000000);
    struct tm local;
    char text[32];
    strftime(text, sizeof text, "%F %T", localtime_r(&seconds, &local));
    return g_strdup(text);
}
