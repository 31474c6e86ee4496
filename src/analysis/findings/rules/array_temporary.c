// array-temporary: gfortran copies an array, for a call or an assignment.
#include "analysis/findings/blame.h"
#include "analysis/memory.h"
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
    return text && line && line <= text->len &&
           g_regex_match_simple("(^|[\\s\\d);])call\\s", text->pdata[line - 1],
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static unsigned statement_start(const GPtrArray *text, unsigned line)
{
    while (text && line > 1 && line <= text->len &&
           g_regex_match_simple("^[^!]*&\\s*(!|$)", text->pdata[line - 2], G_REGEX_RAW, 0))
        line--;
    return line;
}

// A CALL does nothing else on its own line. An assignment has its arithmetic to do as well.
static void add_line(Copies *copies, SourceFile *file, const SourceLine *line, unsigned start,
                     bool is_call)
{
    double ns = (double)(line->self_ns - line->library_ns) * (is_call ? 1 : PARTIAL_CURE) +
                (double)line->copying_ns;
    copies->all_ns += ns;
    if (ns > copies->ns)
        *copies = (Copies){file, start, ns, copies->all_ns, is_call};
}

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
        add_line(copies, file, line, line->copy_starts, is_call_statement(text, line->copy_starts));
    }
}

static bool has_hot_fortran(const Inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->profile->functions->len; i++) {
        const Function *function = inquiry->profile->functions->pdata[i];
        if ((double)function->cost.self_ns >= LEAST_GAIN * inquiry->work_ns &&
            inquiry_options(inquiry, function)->is_fortran)
            return true;
    }
    return false;
}

// Without the compiler's remarks, a CALL that allocates on its own line shows the copy.
static void add_allocating_calls(Inquiry *inquiry, Copies *copies)
{
    GHashTable *files = analysis_annotation(inquiry->analysis)->files;
    g_autoptr(Memory) memory = memory_of(inquiry->profile, NULL);
    for (guint i = 0; i < memory->sites->len; i++) {
        const HeapUser *site = &g_array_index(memory->sites, HeapUser, i);
        SourceFile *file = g_hash_table_lookup(files, g_intern_string(site->place.file));
        const SourceLine *line = file ? source_file_line(file, site->place.line) : NULL;
        if (site->use.is_estimated || !line || (double)line->self_ns < inquiry->work_ns / 100)
            continue;
        g_autoptr(GPtrArray) text = source_text_read(file, NULL);
        unsigned start = statement_start(text, site->place.line);
        if (is_call_statement(text, start))
            add_line(copies, file, line, start, true);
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
    if (!annotation && !inquiry->is_large && has_hot_fortran(inquiry)) {
        annotation = analysis_annotation(inquiry->analysis);
        add_allocating_calls(inquiry, &copies);
    }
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
