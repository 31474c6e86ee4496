// The columns that describe a function. Their cells cost debug information, so they are made only
// for the rows that are shown.
#include "report/columns.h"

typedef struct {
    const Function *(*function)(const void *subject);
    bool (*also_inlined)(const void *subject);
} SubjectType;

static const Function *function_of(const void *subject, const void *type)
{
    return ((const SubjectType *)type)->function(subject);
}

static Cell kind_cell(const void *subject, const void *type)
{
    return cell_text(function_of(subject, type)->kind_name);
}

static Cell file_cell(const void *subject, const void *type)
{
    const Function *function = function_of(subject, type);
    Cell file = cell_text(function_source(function).file);
    if (file.missing)
        file.text = function->library;
    return file;
}

static Cell line_cell(const void *subject, const void *type)
{
    unsigned line = function_source(function_of(subject, type)).line;
    return line ? cell_number(line) : cell_missing();
}

static Cell module_cell(const void *subject, const void *type)
{
    const Module *module = function_of(subject, type)->module;
    return cell_text(module ? module->path : NULL);
}

static Cell inlined_cell(const void *subject, const void *type)
{
    return cell_number(((const SubjectType *)type)->also_inlined(subject));
}

static void add_columns(Table *table, bool show_source, const SubjectType *type)
{
    const char *heading = show_source ? "source" : NULL;
    table_add_column(table, (Column){"kind", NULL, COLUMN_TEXT}, kind_cell, type);
    table_add_column(table, (Column){"file", heading, COLUMN_SOURCE}, file_cell, type);
    table_add_column(table, (Column){"line", NULL, COLUMN_LINE}, line_cell, type);
    table_add_column(table, (Column){"module", NULL, COLUMN_PATH}, module_cell, type);
    table_add_column(table, (Column){"also_inlined", NULL, COLUMN_FLAG}, inlined_cell, type);
    table->also_inlined = type->also_inlined;
}

static const Function *function_itself(const void *function)
{
    return function;
}

static bool is_also_inlined(const void *function)
{
    return function_also_inlined(function);
}

void table_add_function_columns(Table *table, bool show_source)
{
    static const SubjectType functions = {function_itself, is_also_inlined};
    add_columns(table, show_source, &functions);
}

static const Function *function_of_path(const void *path)
{
    return ((const CallPath *)path)->function;
}

static bool path_also_inlined(const void *path)
{
    return function_also_inlined(function_of_path(path));
}

void table_add_path_columns(Table *table, bool show_source)
{
    static const SubjectType paths = {function_of_path, path_also_inlined};
    add_columns(table, show_source, &paths);
}
