#include "report/terminal_table.h"

#include "report/cell_text.h"
#include "report/text.h"

#include <math.h>

enum {
    GAP = 2,
    MIN_TEXT_WIDTH = 10,
    GOOD_NAME_WIDTH = 24,
    WIDE_TERMINAL = 100, // from here on, bars are twice as long
    BAR_WIDTH = 5,
    HANGING_INDENT = 10, // of the further lines of a wrapped cell
};

// A column as it is shown.
typedef struct {
    unsigned index;
    const Column *column;
    unsigned width;
    bool narrowed;
    bool indented;
    unsigned bar_width;
} Field;

typedef struct {
    const Table *table;
    const ReportOptions *options;
    Field *fields;
    unsigned count;
    // Where names and sources do not both fit, each row's name takes the room that it needs, and
    // its source stands at the end of the line if there is room left. NULL otherwise.
    const Field *squeezed_source;
    unsigned deepest;
    unsigned marks;
} Layout;

void terminal_put(const ReportOptions *options, const char *style, const char *text, FILE *out)
{
    if (options->colour && style)
        fprintf(out, "\033[%sm%s\033[m", style, text);
    else
        fputs(text, out);
}

static int group_of(const Column *column)
{
    return column_is_text(column) ? 2 : column->type != COLUMN_SHARE;
}

static void choose_fields(Layout *layout)
{
    const Table *table = layout->table;
    bool seen_text = false;
    for (int group = 0; group <= 2; group++) {
        for (unsigned i = 0; i < table->columns->len; i++) {
            const Column *column = table_column(table, i);
            if (!column->heading || group_of(column) != group || column_is_line_of_source(table, i))
                continue;
            Field *field = &layout->fields[layout->count++];
            *field = (Field){.index = i, .column = column};
            field->indented = column_is_text(column) && !seen_text;
            seen_text |= column_is_text(column);
        }
    }
    if (layout->options->terminal && layout->count && group_of(layout->fields[0].column) == 0)
        layout->fields[0].bar_width = BAR_WIDTH * (layout->options->width < WIDE_TERMINAL ? 1 : 2);
}

// Gives a field the width that it would like.
static void measure(Layout *layout, Field *field)
{
    const Table *table = layout->table;
    field->width = text_width(field->column->heading);
    for (unsigned i = 0; i < table->rows->len; i++) {
        const Row *row = table->rows->pdata[i];
        g_autofree char *text =
            column_is_text(field->column)
                ? cell_fitted_text(table, row, field->index, G_MAXUINT)
                : cell_number_text(field->column, table_cell(table, row, field->index));
        field->width =
            MAX(field->width, text_width(text) + (field->indented ? 2 * row->indent : 0));
        layout->deepest = MAX(layout->deepest, row->indent);
    }
}

// A name, or the indented text, gets twice the room of other texts.
static unsigned claim_of(const Field *field)
{
    return field->column->type == COLUMN_NAME || field->indented ? 2 : 1;
}

static size_t width_of(const Layout *layout, unsigned widest_name)
{
    size_t used = 0;
    for (unsigned i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        unsigned width =
            field->column->type == COLUMN_NAME ? MIN(field->width, widest_name) : field->width;
        used += (i ? GAP : 0) + width + (field->bar_width ? field->bar_width + 1 : 0);
    }
    return used;
}

static void drop_optional_fields(Layout *layout)
{
    for (unsigned i = 0;
         i < layout->count && width_of(layout, GOOD_NAME_WIDTH) > layout->options->width;) {
        Field *field = &layout->fields[i];
        if (g_array_index(layout->table->columns, TableColumn, field->index).is_optional)
            memmove(field, field + 1, (--layout->count - i) * sizeof *field);
        else
            i++;
    }
}

static void narrow_texts(Layout *layout)
{
    size_t used = width_of(layout, G_MAXUINT);
    Field *last = &layout->fields[layout->count - 1];
    if (used > layout->options->width && layout->count > 1 && last->column->type == COLUMN_SOURCE &&
        last[-1].column->type == COLUMN_NAME) {
        layout->squeezed_source = last;
        layout->count--;
        last[-1].width += GAP + last->width;
    }
    for (; used > layout->options->width; used--) {
        Field *greediest = NULL;
        for (Field *field = layout->fields; field < layout->fields + layout->count; field++)
            if (column_is_text(field->column) && field->column->type != COLUMN_WHOLE &&
                field->width > MIN_TEXT_WIDTH &&
                (!greediest ||
                 field->width * claim_of(greediest) >= greediest->width * claim_of(field)))
                greediest = field;
        if (!greediest)
            break;
        greediest->width--;
        greediest->narrowed = true;
    }
}

// Indentation takes at most half of a narrowed field. Deeper rows show their depth as a number.
static char *indentation(const Layout *layout, const Field *field, unsigned depth)
{
    unsigned room = field->narrowed ? field->width / 2 : field->width;
    unsigned step = 2 * layout->deepest <= room ? 2 : 1;
    if (depth * step <= room)
        return g_strnfill(depth * step, ' ');
    return g_strdup_printf("%*u ", (int)room, depth);
}

static void write_bar(const Layout *layout, unsigned width, Cell cell, FILE *out)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    bool unicode = g_get_charset(NULL);
    int length = cell.missing ? 0 : (int)lround(CLAMP(cell.real, 0, 100) / 100 * width * 8);
    g_autoptr(GString) bar = g_string_new(" ");
    for (unsigned i = 0; i < width; i++, length -= 8)
        g_string_append(bar, unicode ? eighths[CLAMP(length, 0, 8)] : length >= 4 ? "#" : " ");
    terminal_put(layout->options, STYLE_BAR, bar->str, out);
}

static const char *style_of(const Column *column, Cell cell)
{
    if (column->type < COLUMN_SECONDS_CHANGE || cell.missing || cell.real == 0)
        return NULL;
    return cell.real > 0 ? STYLE_WORSE : STYLE_BETTER;
}

static void write_number(Layout *layout, const Field *field, const Row *row, size_t *pending,
                         FILE *out)
{
    Cell cell = table_cell(layout->table, row, field->index);
    g_autofree char *text = cell_number_text(field->column, cell);
    fprintf(out, "%*s", (int)(*pending + field->width - strlen(text)), "");
    terminal_put(layout->options, style_of(field->column, cell), text, out);
    *pending = GAP;
    unsigned marks = cell_marks(layout->table, row, field->index);
    layout->marks |= marks;
    // The mark stands in the gap.
    if (marks & MARK_ALSO_INLINED) {
        putc('*', out);
        --*pending;
    }
    if (field->bar_width)
        write_bar(layout, field->bar_width, cell, out);
}

static const Field *source_within(const Layout *layout, const Field *field)
{
    return field + 1 == layout->squeezed_source ? layout->squeezed_source : NULL;
}

// The source that fits beside a row's name within `room`, or NULL.
static char *source_beside(const Layout *layout, const Field *field, const Row *row, unsigned room)
{
    if (!source_within(layout, field))
        return NULL;
    const char *name = table_cell(layout->table, row, field->index).text;
    g_autofree char *source =
        cell_fitted_text(layout->table, row, layout->squeezed_source->index, G_MAXUINT);
    bool fits = *source && text_least_name_width(name) + GAP + text_width(source) <= room;
    return fits ? g_steal_pointer(&source) : NULL;
}

static void write_text(const Layout *layout, const Field *field, const Row *row, size_t *pending,
                       FILE *out)
{
    g_autofree char *indent = indentation(layout, field, field->indented ? row->indent : 0);
    unsigned room = field->width - MIN(strlen(indent), field->width);
    g_autofree char *source = source_beside(layout, field, row, room);
    if (source)
        room -= GAP + text_width(source);
    g_autofree char *text = cell_fitted_text(layout->table, row, field->index, room);
    if (!*text) {
        *pending += field->width + GAP;
        return;
    }
    fprintf(out, "%*s%s", (int)*pending, "", indent);
    terminal_put(layout->options, field->column->type == COLUMN_SOURCE ? STYLE_FAINT : NULL, text,
                 out);
    *pending = room - text_width(text) + GAP;
    if (source) {
        fprintf(out, "%*s", (int)*pending, "");
        terminal_put(layout->options, STYLE_FAINT, source, out);
    }
}

// Writes the last field of a row whole, on as many lines as it needs.
static void write_wrapped(const Field *field, unsigned start, const char *bytes, size_t pending,
                          FILE *out)
{
    g_autofree char *text = text_printable(bytes);
    unsigned hanging = MIN(HANGING_INDENT, field->width / 2);
    unsigned room = field->width;
    for (const char *rest = text; *rest; rest += strspn(rest, " ")) {
        int length = (int)text_line_length(rest, room);
        fprintf(out, "%s%*s%.*s", rest == text ? "" : "\n", (int)pending, "", length, rest);
        rest += length;
        pending = start + hanging;
        room = field->width - hanging;
    }
}

static void write_row(Layout *layout, const Row *row, FILE *out)
{
    size_t pending = 0; // spaces, which are written only if something follows them
    const Field *last = &layout->fields[layout->count - 1];
    for (const Field *field = layout->fields; field <= last; field++) {
        Cell cell = table_cell(layout->table, row, field->index);
        if (!column_is_text(field->column))
            write_number(layout, field, row, &pending, out);
        else if (field == last && cell.wraps)
            write_wrapped(field, width_of(layout, G_MAXUINT) - field->width, cell.text, pending,
                          out);
        else
            write_text(layout, field, row, &pending, out);
    }
    putc('\n', out);
}

static void write_headings(const Layout *layout, FILE *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 0; i < layout->count; i++) {
        const Field *field = &layout->fields[i];
        g_autofree char *heading = text_fit(field->column->heading, field->width);
        const char *source = source_within(layout, field) ? field[1].column->heading : NULL;
        if (source && strlen(heading) + GAP + strlen(source) <= field->width) {
            g_string_append_printf(line, "%s%*s", heading, (int)(field->width - strlen(heading)),
                                   source);
            break;
        }
        g_string_append_printf(line, column_is_text(field->column) ? "%-*s%*s" : "%*s%*s",
                               (int)field->width, heading,
                               (int)(GAP + (field->bar_width ? field->bar_width + 1 : 0)), "");
    }
    terminal_put(layout->options, STYLE_BOLD, g_strchomp(line->str), out);
    putc('\n', out);
}

unsigned terminal_write_table(const Table *table, const ReportOptions *options, FILE *out)
{
    g_autofree Field *fields = g_new(Field, table->columns->len);
    Layout layout = {.table = table, .options = options, .fields = fields};
    choose_fields(&layout);
    for (unsigned i = 0; i < layout.count; i++)
        measure(&layout, &fields[i]);
    drop_optional_fields(&layout);
    narrow_texts(&layout);
    write_headings(&layout, out);
    for (unsigned i = 0; i < table->rows->len; i++)
        write_row(&layout, table->rows->pdata[i], out);
    return layout.marks;
}
