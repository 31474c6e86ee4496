#include "loops/annotate_remarks.h"

#include "binary/symbols.h"

// A loop that was compiled several times, as after inlining, keeps the remark that tells the most.
static void give_to_loop(SourceLoop *loop, const Remark *remark)
{
    const Remark *old = &loop->remark;
    if (remark->kind > old->kind ||
        (remark->kind == old->kind && remark->bytes + remark->lanes > old->bytes + old->lanes))
        loop->remark = *remark;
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
        line->has_temporary = true;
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
