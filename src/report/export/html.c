// The report as one file: templates/report/page.html, with the files that it refers to and the
// profile put inside.
#include "common/paths.h"
#include "report/export/export.h"
#include "report/export/page_data.h"

// The three kinds of element to fill in. Group 1 is a style sheet's name, and group 2 a script's.
#define DATA_TAG "<script id=\"profile\" type=\"application/json\">"
#define SLOT_PATTERN                                                                               \
    "<link rel=\"stylesheet\" href=\"(.+)\">|<script src=\"(.+)\"></script>|" DATA_TAG "</script>"

static char *read_template(const char *name, GError **error)
{
    g_autofree char *folder = paths_template("report");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, error);
    return text;
}

// In JSON, "<" occurs only within strings. With it escaped, no text can end the element.
static int append_escaped(const char *json, size_t size, void *page)
{
    for (const char *found; (found = memchr(json, '<', size)); json = found + 1) {
        g_string_append(g_string_append_len(page, json, found - json), "\\u003c");
        size -= found + 1 - json;
    }
    g_string_append_len(page, json, (gssize)size);
    return 0;
}

typedef struct {
    json_t *data;
    GError *error;
} Filling;

// Returns true to stop, as GRegex wants.
static gboolean fill_slot(const GMatchInfo *slot, GString *page, void *data)
{
    Filling *filling = data;
    int last_group = g_match_info_get_match_count(slot) - 1;
    if (last_group == 0) {
        g_string_append(page, DATA_TAG);
        json_dump_callback(filling->data, append_escaped, page,
                           JSON_COMPACT | JSON_REAL_PRECISION(9));
        g_string_append(page, "</script>");
        return FALSE;
    }

    const char *tag = last_group == 1 ? "style" : "script";
    g_autofree char *name = g_match_info_fetch(slot, last_group);
    g_autofree char *text = read_template(name, &filling->error);
    if (text)
        g_string_append_printf(page, "<%s>\n%s</%s>", tag, text, tag);
    return !text;
}

bool html_write(Report *report, FILE *out, GError **error)
{
    g_autofree char *template = read_template("page.html", error);
    if (!template)
        return false;

    json_auto_t *data = page_data(report);
    Filling filling = {data, NULL};
    g_autoptr(GRegex) slots = g_regex_new(SLOT_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autofree char *page =
        g_regex_replace_eval(slots, template, -1, 0, 0, fill_slot, &filling, NULL);
    if (filling.error) {
        g_propagate_error(error, filling.error);
        return false;
    }
    fputs(page, out);
    return true;
}
