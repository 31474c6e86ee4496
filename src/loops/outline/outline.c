#include "loops/outline/outline.h"

#include "loops/outline/c.h"
#include "loops/outline/fortran.h"

GArray *outline_source(const char *text, size_t size, Language language)
{
    GArray *outline = g_array_new(FALSE, TRUE, sizeof(Statement));
    if (language == LANGUAGE_C)
        outline_c(text, size, outline);
    else
        outline_fortran(text, size, language == LANGUAGE_FORTRAN_FIXED, outline);

    guint kept = 0;
    for (guint i = 0; i < outline->len; i++)
        if (outline_at(outline, i)->end)
            g_array_index(outline, Statement, kept++) = *outline_at(outline, i);
    return g_array_set_size(outline, kept);
}

guint outline_seek(const GArray *outline, unsigned line)
{
    guint low = 0, high = outline->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (outline_at(outline, middle)->line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Statement *outline_first_if(const GArray *outline, const Statement *loop)
{
    const Statement *next = loop + 1;
    bool has_one = loop->flags & STATEMENT_STARTS_WITH_IF &&
                   next < outline_at(outline, 0) + outline->len && next->kind == STATEMENT_IF;
    return has_one ? next : NULL;
}

const Statement *outline_head_over(const GArray *outline, unsigned line, StatementKind kind)
{
    for (guint i = outline ? outline_seek(outline, line + 1) : 0; i-- > 0;) {
        const Statement *statement = outline_at(outline, i);
        if (statement->head_end < line)
            break;
        if (statement->kind == kind)
            return statement;
    }
    return NULL;
}

unsigned outline_first_line(const GArray *outline, unsigned line)
{
    guint next = outline ? outline_seek(outline, line + 1) : 0;
    const Statement *last = next ? outline_at(outline, next - 1) : NULL;
    return last && last->head_end >= line ? last->line : line;
}
