// array-temporary: gfortran copies an array, for a call or an assignment.
#include "analysis/findings/blame.h"
#include "loops/source_text.h"

#include <string.h>

typedef struct {
    SourceFile *file;
    unsigned line;
    double ns;
    double all_ns;
    bool is_call;
} Copies;

static bool is_call_statement(const GPtrArray *text, unsigned line)
{
    return text && line <= text->len &&
           g_regex_match_simple("(^|[\\s\\d);])call\\s", text->pdata[line - 1],
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

// A CALL does nothing else on its own line. An assignment has its arithmetic to do as well.
static void add_file(Copies *copies, SourceFile *file)
{
    g_autoptr(GPtrArray) text = NULL;
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, file->lines);
    for (void *number, *value; g_hash_table_iter_next(&lines, &number, &value);) {
        const SourceLine *line = value;
        if (!line->copy_starts || !line->self_ns)
            continue;
        text = text ?: source_text_read(file, NULL);
        bool is_call = is_call_statement(text, line->copy_starts);
        double ns = (double)(line->self_ns - line->library_ns) * (is_call ? 1 : PARTIAL_CURE) +
                    (double)line->copying_ns;
        copies->all_ns += ns;
        if (ns > copies->ns)
            *copies = (Copies){file, line->copy_starts, ns, copies->all_ns, is_call};
    }
}

// The innermost function that has the line.
static Culprit culprit_of_line(Annotation *annotation, const SourceFile *file, unsigned line)
{
    Routine *inner = NULL;
    for (guint i = 0; i < file->routines->len; i++) {
        Routine *routine = file->routines->pdata[i];
        if (line >= routine->first_line && line <= routine->last_line &&
            (!inner || routine->first_line > inner->first_line))
            inner = routine;
    }
    return (Culprit){inner ? routine_name(annotation, inner) : NULL, file->path, line};
}

// Code with little optimisation has its copies made by gfortran's library.
static double packing_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    return g_str_has_prefix(path->function->name, "_gfortran_internal_")
               ? (double)path->cost.total_ns
               : 0;
}

void rule_array_temporary(Inquiry *inquiry)
{
    Annotation *annotation = loops_annotation(inquiry);
    Copies copies = {0};
    g_autoptr(GList) files = annotation ? g_hash_table_get_values(annotation->files) : NULL;
    for (const GList *item = files; item; item = item->next)
        add_file(&copies, item->data);
    Blame packing = blame_find(inquiry, packing_time);
    bool is_packing = !copies.file || packing.all_ns >= copies.all_ns;
    double ns = MAX(packing.all_ns, copies.all_ns);
    Gain gain = gain_of_saving(inquiry, packing.function, ns);
    if (!gain_matters(inquiry, gain))
        return;
    Culprit culprit = is_packing ? blame_culprit(inquiry, &packing)
                                 : culprit_of_line(annotation, copies.file, copies.line);
    inquiry_report(
        inquiry,
        (Finding){
            "array-temporary", culprit, gain,
            inquiry_text(inquiry,
                         "hidden copies of arrays take %.0f%% of the time, the most in %s.",
                         inquiry_percent(inquiry, ns), inquiry_name(inquiry, culprit)),
            is_packing || copies.is_call
                ? "Pass a contiguous section, such as a column, or give the dummy argument an "
                  "assumed shape, as in v(:)."
                : "Write the statement as a DO loop, or assign to an array that its right side "
                  "does not use.",
            NULL});
}
