#include "loops/annotate_remarks.h"

#include "binary/symbols.h"
#include "loops/outline/outline.h"

enum { MOST_CONTINUATIONS = 255 }; // as the Fortran standard says

// A loop that was compiled several times, as after inlining, keeps the remark that tells the most.
static void give_to_loop(SourceLoop *loop, const Remark *remark)
{
    const Remark *old = &loop->remark;
    if (remark->kind > old->kind ||
        (remark->kind == old->kind && remark->bytes + remark->lanes > old->bytes + old->lanes))
        loop->remark = *remark;
}

// The warning has the line of the expression, and the code that of the statement's end.
static void mark_copy(SourceFile *file, unsigned line)
{
    const Statement *statement = outline_head_over(file->outline, line, STATEMENT_CONTINUED);
    unsigned first = statement ? statement->line : line;
    unsigned last = statement ? MIN(statement->head_end, first + MOST_CONTINUATIONS) : line;
    for (unsigned number = first; number <= last; number++)
        source_file_add_line(file, number)->copy_starts = first;
}

// A remark has the line of a loop's exit test, which need not be its first. Where several loops
// stand side by side on that line, it may be about any of them.
static void add_remark(Annotation *annotation, const Remark *remark)
{
    SourceFile *file = g_hash_table_lookup(annotation->files, remark->file);
    if (!file)
        return;
    SourceLine *line = source_file_add_line(file, remark->line);
    if (remark->kind == REMARK_TEMPORARY)
        mark_copy(file, remark->line);
    else if (line->loops && line->loops->len == 1)
        give_to_loop(line->loops->pdata[0], remark);
    else if (!line->loops && line->opens)
        give_to_loop(line->opens, remark);
}

void annotate_remarks(Annotation *annotation)
{
    const GPtrArray *modules = annotation->profile->modules;
    for (guint i = 0; i < modules->len; i++) {
        Symbols *symbols = ((Module *)modules->pdata[i])->symbols;
        size_t size = 0;
        const char *section = symbols ? symbols_section(symbols, REMARK_SECTION, &size) : NULL;
        g_autoptr(GArray) remarks = remarks_read(section, section ? size : 0);
        for (guint k = 0; k < remarks->len; k++)
            add_remark(annotation, &g_array_index(remarks, Remark, k));
    }
}
