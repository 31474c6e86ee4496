// The columns that describe a function. Their cells cost debug information, so they are made only
// for the rows that are shown.
#include "report/report.h"

struct subject_type {
    const struct function *(*function)(const void *subject);
    bool (*also_inlined)(const void *subject);
};

static const struct function *function_of(const void *subject, const void *type)
{
    return ((const struct subject_type *)type)->function(subject);
}

static struct cell kind_cell(const void *subject, const void *type)
{
    return cell_text(function_kind_name(function_of(subject, type)->kind));
}

static struct cell file_cell(const void *subject, const void *type)
{
    return cell_text(function_source(function_of(subject, type)).file);
}

static struct cell line_cell(const void *subject, const void *type)
{
    unsigned line = function_source(function_of(subject, type)).line;
    return line ? cell_number(line) : cell_missing();
}

static struct cell module_cell(const void *subject, const void *type)
{
    const struct module *module = function_of(subject, type)->module;
    return cell_text(module ? module->path : NULL);
}

static struct cell inlined_cell(const void *subject, const void *type)
{
    return cell_number(((const struct subject_type *)type)->also_inlined(subject));
}

static void add_columns(struct table *table, bool show_source, const struct subject_type *type)
{
    const char *heading = show_source ? "source" : NULL;
    table_add_column(table, (struct column){"kind", NULL, COLUMN_TEXT}, kind_cell, type);
    table_add_column(table, (struct column){"file", heading, COLUMN_SOURCE}, file_cell, type);
    table_add_column(table, (struct column){"line", NULL, COLUMN_LINE}, line_cell, type);
    table_add_column(table, (struct column){"module", NULL, COLUMN_PATH}, module_cell, type);
    table_add_column(table, (struct column){"also_inlined", NULL, COLUMN_FLAG}, inlined_cell, type);
    table->also_inlined = type->also_inlined;
}

static const struct function *function_itself(const void *function)
{
    return function;
}

static bool is_also_inlined(const void *function)
{
    return function_also_inlined(function);
}

void table_add_function_columns(struct table *table, bool show_source)
{
    static const struct subject_type functions = {function_itself, is_also_inlined};
    add_columns(table, show_source, &functions);
}

static const struct function *function_of_path(const void *path)
{
    return ((const struct call_path *)path)->function;
}

static bool path_also_inlined(const void *path)
{
    return function_also_inlined(function_of_path(path));
}

void table_add_path_columns(struct table *table, bool show_source)
{
    static const struct subject_type paths = {function_of_path, path_also_inlined};
    add_columns(table, show_source, &paths);
}
