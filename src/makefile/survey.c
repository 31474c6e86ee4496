#include "makefile/survey.h"

#include <string.h>

#include "makefile/block.h"
#include "makefile/lines.h"
#include "makefile/project.h"

struct Survey {
    GPtrArray *texts;
    GArray *lines; // of Line: only recipes and assignments
};

static void add_lines(Survey *survey, char *text, bool with_defines)
{
    g_ptr_array_add(survey->texts, text);
    g_autoptr(GArray) lines = lines_read(text);
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (line->kind == LINE_RECIPE || line->name.length)
            g_array_append_val(survey->lines, *line);
        // The body of a define may be rules for $(eval).
        if (with_defines && line->kind == LINE_ASSIGNMENT && span_contains(line->text, "endef"))
            add_lines(survey, g_strndup(line->value.start, line->value.length), false);
    }
}

Survey *survey_new(const Probe *probe)
{
    Survey *survey = g_new(Survey, 1);
    survey->texts = g_ptr_array_new_with_free_func(g_free);
    survey->lines = g_array_new(false, false, sizeof(Line));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < probe->makes->len; i++) {
        const GPtrArray *files = g_array_index(probe->makes, ProbeMake, i).files;
        for (guint j = 0; j < files->len; j++) {
            char *path = files->pdata[j];
            g_autofree char *text = g_hash_table_add(seen, path) ? makefile_load(path, NULL) : NULL;
            g_auto(Unblocked) parts = {0};
            if (text && block_remove(text, path, &parts, NULL))
                add_lines(survey, g_steal_pointer(&parts.own), true);
        }
    }
    return survey;
}

void survey_free(Survey *survey)
{
    g_array_unref(survey->lines);
    g_ptr_array_unref(survey->texts);
    g_free(survey);
}

// Whether `word` stands in the span with one of `edges`, or nothing, on each side.
static bool has_word(Span span, const char *word, const char *edges)
{
    const char *end = span.start + span.length;
    size_t length = strlen(word);
    for (const char *at = span.start; (at = memmem(at, end - at, word, length)); at++) {
        if ((at == span.start || strchr(edges, at[-1])) &&
            (at + length == end || strchr(edges, at[length])))
            return true;
    }
    return false;
}

bool survey_sets_per_target(const Survey *survey, const char *name)
{
    for (guint i = 0; i < survey->lines->len; i++) {
        const Line *line = &g_array_index(survey->lines, Line, i);
        if (line->kind == LINE_TARGET_ASSIGNMENT && span_is(line->name, name))
            return true;
    }
    return false;
}

bool survey_nests(const Survey *survey, const char *outer, const char *inner)
{
    // FLAGS_GNU may be written $(FLAGS_$(COMPILER)).
    const char *last_part = strrchr(inner, '_');
    g_autofree char *computed =
        last_part ? g_strdup_printf("(%.*s_$", (int)(last_part - inner), inner) : NULL;
    for (guint i = 0; i < survey->lines->len; i++) {
        const Line *line = &g_array_index(survey->lines, Line, i);
        if (span_is(line->name, outer) && (has_word(line->value, inner, "(){}") ||
                                           (computed && span_contains(line->value, computed))))
            return true;
    }
    return false;
}

static bool kind_has(const Survey *survey, LineKind kind, const char *word)
{
    for (guint i = 0; i < survey->lines->len; i++) {
        const Line *line = &g_array_index(survey->lines, Line, i);
        if (line->kind == kind && has_word(line->value, word, " \t\r\n\\@\"'"))
            return true;
    }
    return false;
}

bool survey_recipes_have(const Survey *survey, const char *word)
{
    return kind_has(survey, LINE_RECIPE, word);
}

const char *survey_special_link(const Survey *survey)
{
    static const char *const options[] = {"-static", "-static-pie", "-nostdlib", "-m32", NULL};
    for (const char *const *option = options; *option; option++) {
        if (kind_has(survey, LINE_RECIPE, *option) ||
            kind_has(survey, LINE_TARGET_ASSIGNMENT, *option))
            return *option;
    }
    return NULL;
}

char *survey_find_includer(const char *makefile)
{
    g_autofree char *folder = g_path_get_dirname(makefile);
    g_autofree char *name = g_path_get_basename(makefile);
    g_autoptr(GPtrArray) nearby = project_likely_files(folder);
    for (guint i = 0; i < nearby->len; i++) {
        const char *path = nearby->pdata[i];
        g_autofree char *text = makefile_load(path, NULL);
        g_autoptr(GArray) lines = lines_read(text && strstr(text, name) ? text : "");
        for (guint j = 0; j < lines->len; j++) {
            const Line *line = &g_array_index(lines, Line, j);
            if (line->kind == LINE_INCLUDE && has_word(line->value, name, " \t/"))
                return g_strdup(path);
        }
    }
    return NULL;
}
