#include "loops/outline/fortran_statements.h"

#include <stdlib.h>
#include <string.h>

enum { CONTINUATION_COLUMN = 5, STANDARD_WIDTH = 72, CARD_WIDTH = 80 };

typedef struct {
    GString *text;
    FortranStatement statement;
    char quote; // of the string that is open
    FortranVisitor *visit;
    void *data;
} Splitter;

static void end_statement(Splitter *splitter, bool ends_line)
{
    FortranStatement *statement = &splitter->statement;
    if (splitter->text->len) {
        char *rest = splitter->text->str;
        statement->label = g_ascii_isdigit(*rest) ? strtoul(rest, &rest, 10) : 0;
        statement->text = rest;
        statement->ends_line = ends_line;
        splitter->visit(statement, splitter->data);
        statement->directive = 0;
    }
    statement->starts_line = ends_line;
    splitter->quote = 0;
    g_string_truncate(splitter->text, 0);
}

// Returns whether the code ends in an ampersand.
static bool add_code(Splitter *splitter, const char *code, unsigned line)
{
    char last = 0;
    for (; *code && (splitter->quote || *code != '!'); code++) {
        if (g_ascii_isspace(*code))
            continue;
        last = *code;
        if (splitter->quote && *code != splitter->quote)
            continue;
        if (*code == '"' || *code == '\'')
            splitter->quote = splitter->quote ? 0 : *code;
        if (*code == ';') {
            end_statement(splitter, false);
        } else if (*code != '&') {
            if (!splitter->text->len)
                splitter->statement.line = line;
            splitter->statement.last_line = line;
            g_string_append_c(splitter->text, g_ascii_tolower(*code));
        }
    }
    return last == '&';
}

static void note_directive(Splitter *splitter, const char *comment, unsigned line)
{
    if (g_ascii_strncasecmp(comment, "$omp", strlen("$omp")) != 0)
        return;
    end_statement(splitter, true);
    const char *words = comment + strlen("$omp");
    if (g_ascii_strncasecmp(words + strspn(words, " \t"), "end", strlen("end")) == 0)
        splitter->statement.directive = 0;
    else if (!splitter->statement.directive)
        splitter->statement.directive = line;
}

static void add_free_line(Splitter *splitter, const char *text, unsigned line)
{
    text += strspn(text, " \t");
    if (*text == '!')
        note_directive(splitter, text + 1, line);
    else if (*text && *text != '#' && !add_code(splitter, text, line))
        end_statement(splitter, true);
}

// Columns 73 to 80 of a card hold a sequence number. A line that runs on into them, or past them,
// is compiled with a longer line length.
static void drop_sequence_number(char *text)
{
    size_t length = strlen(text);
    if (length > STANDARD_WIDTH && length <= CARD_WIDTH && !strpbrk(text + STANDARD_WIDTH, "()") &&
        g_ascii_isdigit(text[length - 1]))
        text[STANDARD_WIDTH] = '\0';
}

static void add_fixed_line(Splitter *splitter, char *text, unsigned line)
{
    drop_sequence_number(text);
    size_t indent = strspn(text, " \t");
    if (!text[indent] || (text[indent] == '!' && indent != CONTINUATION_COLUMN) ||
        strchr("cCdD*#", *text)) {
        note_directive(splitter, text + (*text != '\0'), line);
        return;
    }
    // A tab in the label field skips to column 7, or to column 6 if a digit follows.
    size_t field = strcspn(text, "\t");
    char *mark = NULL;
    if (field <= CONTINUATION_COLUMN && text[field] && g_ascii_isdigit(text[field + 1]))
        mark = &text[field + 1];
    else if (field > CONTINUATION_COLUMN)
        mark = &text[CONTINUATION_COLUMN];
    if (!mark || *mark == ' ' || *mark == '0')
        end_statement(splitter, true);
    if (mark)
        *mark = ' ';
    add_code(splitter, text, line);
}

void fortran_statements_visit(const char *text, size_t size, bool fixed_form, FortranVisitor *visit,
                              void *data)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    Splitter splitter = {
        .text = joined, .statement.starts_line = true, .visit = visit, .data = data};
    unsigned line = 1;
    for (size_t start = 0; start < size; line++) {
        const char *newline = memchr(text + start, '\n', size - start);
        size_t length = newline ? (size_t)(newline - text) - start : size - start;
        g_autofree char *copy = g_strchomp(g_strndup(text + start, length));
        if (fixed_form)
            add_fixed_line(&splitter, copy, line);
        else
            add_free_line(&splitter, copy, line);
        start += length + 1;
    }
    end_statement(&splitter, true);
}
