// A view is one or more typed tables, which are rendered as text, CSV or JSON.
//
//     static const Column columns[] = {
//         {"file", "file", COLUMN_PATH},
//         {"calls", "calls", COLUMN_COUNT},
//         {"seconds", "time", COLUMN_SECONDS},
//     };
//     Table *table = report_add_table(report, "files", columns, G_N_ELEMENTS(columns));
//     table->sort = "seconds";
//     TABLE_ADD_ROW(table, NULL, cell_text(name), cell_number(calls), cell_number(ns));
//
// CSV and JSON have every column, in order. Text has those with a heading: shares first, then the
// other numbers, then the texts, which are shortened to fit the terminal.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    COLUMN_TEXT,    // cell_text; shortened at its end
    COLUMN_WHOLE,   // cell_text: never shortened, since the user may have to type it
    COLUMN_NAME,    // cell_text: a function's name; loses template and other arguments first
    COLUMN_PATH,    // cell_text: a file's name; shortened at its start
    COLUMN_SOURCE,  // cell_text: a source file; text shows "base.c:12" if a COLUMN_LINE follows
    COLUMN_LINE,    // cell_number
    COLUMN_ID,      // cell_number: a rank, a process id, a depth
    COLUMN_COUNT,   // cell_number
    COLUMN_CALLS,   // cell_calls; see table_add_mark_columns
    COLUMN_BYTES,   // cell_number
    COLUMN_SECONDS, // cell_number, in nanoseconds
    COLUMN_SHARE,   // cell_share: a percentage of the whole. A terminal draws the first as a bar.
    COLUMN_REAL,    // cell_real
    COLUMN_FLAG,    // cell_number: true or false
    // Differences, shown with their sign. All take cell_real.
    COLUMN_COUNT_CHANGE,
    COLUMN_SECONDS_CHANGE, // in nanoseconds
    COLUMN_PERCENT_CHANGE,
} ColumnType;

typedef struct {
    union {
        const char *text; // not copied: it must outlive the table, or come from table_keep
        uint64_t number;
        double real;
    };
    // Not measured: "-" in text, empty in CSV, null in JSON. Text shows its `text` if it has one.
    bool missing;
    bool blank;       // text shows no number, and not even "-"
    bool at_least;    // a lower bound
    bool approximate; // text shows "~" before it
    bool wraps;       // in the last column of text, it goes on in further lines and is not cut
} Cell;

typedef struct {
    const char *name;    // in CSV and JSON, and for --sort
    const char *heading; // in text; NULL leaves the column out there
    ColumnType type;
} Column;

// Makes a cell from its row's subject, only if the cell is shown or sorted by.
typedef Cell CellMaker(const void *subject, const void *data);

typedef struct {
    const void *subject; // what the row is about, for CellMaker
    unsigned indent;     // text indents the first text column by this many levels
    Cell cells[];
} Row;

typedef struct {
    const char *name;  // its key in JSON, and for --table
    const char *title; // printed above it in text; may be NULL
    const char *empty; // the sentence that text prints instead if there are no rows; may be NULL
    // The column to sort by unless --sort names another: texts and ids rise, other numbers fall.
    // NULL for a tree or a listing, whose order is fixed.
    const char *sort;
    unsigned text_limit; // the rows that text shows unless --limit is given; 0 for all
    unsigned omitted;    // rows that the limit took away
    // Whether a row's count leaves out inlined calls, which text marks. May be NULL.
    bool (*also_inlined)(const void *subject);
    GPtrArray *notes; // sentences below it in text, from table_note
    GPtrArray *rows;  // Row *
    GArray *columns;  // TableColumn
    GStringChunk *strings;
} Table;

typedef struct {
    Column column;
    CellMaker *make; // NULL if the rows hold its cells
    const void *data;
    bool is_optional; // see table_make_optional
    unsigned marked;  // for a column of marks: 1 + the column that has them
} TableColumn;

Table *table_new(const char *name, const Column *columns, size_t count);
void table_free(Table *table);

// Adds a row with a cell for each column given to table_new.
#define TABLE_ADD_ROW(table, subject, ...)                                                         \
    table_add_row(table, subject, (Cell[]){__VA_ARGS__},                                           \
                  sizeof((Cell[]){__VA_ARGS__}) / sizeof(Cell))
Row *table_add_row(Table *table, const void *subject, const Cell *cells, size_t count);

// Appends a column whose cells are made on demand, before or after the rows are added. `data`
// must outlive the table: see report_keep.
void table_add_column(Table *table, Column column, CellMaker *make, const void *data);

// Appends a flag NAME_at_least for each column of calls that has none yet. Every table gets this
// at last; a view calls it sooner to keep these released columns in their place.
void table_add_mark_columns(Table *table);

// Returns formatted text that lives as long as the table.
const char *table_keep(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

void table_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

const Column *table_column(const Table *table, unsigned column);
Cell table_cell(const Table *table, const Row *row, unsigned column);

// The column that `name` stands for: its whole name, or its first words ("self" for
// "self_seconds"). Returns -1 if there is none.
int table_find_column(const Table *table, const char *name);

// Leaves a column out of text, as when it has nothing to say about this run.
void table_hide_column(Table *table, const char *name);

// Lets text leave a column out where names would otherwise be too short; the leftmost goes first.
void table_make_optional(Table *table, const char *name);

// Lets text show a column, under its name if it has no heading.
void table_show_column(Table *table, unsigned column);

// Sorts the rows by a column, changes by their size. Equal rows keep their order. Unless `wanted`
// is 0, only the first so many need end in their places.
void table_sort(Table *table, unsigned column, unsigned wanted);

// Keeps only the first `count` rows.
void table_limit(Table *table, unsigned count);

static inline bool column_is_text(const Column *column)
{
    return column->type <= COLUMN_SOURCE;
}

static inline bool column_is_real(const Column *column)
{
    return column->type == COLUMN_SHARE || column->type == COLUMN_REAL ||
           column->type >= COLUMN_COUNT_CHANGE;
}

static inline Cell cell_missing(void)
{
    return (Cell){.missing = true};
}

// NULL gives a missing cell.
static inline Cell cell_text(const char *text)
{
    return (Cell){.text = text, .missing = !text};
}

static inline Cell cell_number(uint64_t number)
{
    return (Cell){.number = number};
}

static inline Cell cell_calls(uint64_t calls, bool at_least)
{
    return (Cell){.number = calls, .at_least = at_least};
}

static inline Cell cell_real(double real)
{
    return (Cell){.real = real};
}

static inline Cell cell_share(uint64_t part, uint64_t whole)
{
    return cell_real(whole ? 100.0 * (double)part / (double)whole : 0);
}
