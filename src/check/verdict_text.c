#include "check/verdict_output.h"

enum { MOST_MISSING_NAMED = 10 };

// Names come from the files that are checked, so their control characters must not get through.
G_GNUC_PRINTF(2, 3) static void add_line(GString *text, const char *format, ...)
{
    size_t start = text->len;
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(text, format, args);
    va_end(args);
    for (char *c = text->str + start; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = '?';
    g_string_append_c(text, '\n');
}

static void add_evidence(GString *text, const char *label, const Detection *detection)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned i = 0; i < detection->evidence->len; i++)
        g_string_append_printf(all, "%s%s", i ? "; " : "", (char *)detection->evidence->pdata[i]);
    add_line(text, "  %s: %s", label, all->str);
}

static void add_coverage(GString *text, const Verdict *verdict)
{
    for (unsigned i = 0; i < verdict->coverage->len; i++) {
        const Coverage *coverage = verdict->coverage->pdata[i];
        g_autofree char *description = coverage_describe(coverage, MOST_MISSING_NAMED);
        add_line(text, "  %s%s%s", i ? coverage->path : "", i ? ": " : "", description);
    }
}

static void add_profiler(GString *text, const Verdict *verdict, const char *path,
                         const Detection *detection)
{
    if (detection->state == STATE_RECORDS) {
        add_line(text, "%s: instrumented for %s", path, detection->title);
    } else {
        add_line(text, "%s: instrumented for %s, but will record nothing", path, detection->title);
        add_line(text, "  reason: %s", detection->problem);
        add_line(text, "  cure: %s", detection->cure);
    }
    if (detection == verdict->detections->pdata[0])
        add_coverage(text, verdict);
    add_evidence(text, "evidence", detection);
}

char *verdict_as_text(const Verdict *verdict, const char *path, const char *wanted)
{
    GString *text = g_string_new(NULL);
    const Detection *asked = wanted ? verdict_find(verdict, wanted) : NULL;
    if (wanted && !asked)
        add_line(text, "%s: not instrumented for %s", path, wanted);
    else if (asked && asked->state == STATE_USABLE)
        add_line(text, "%s: usable with %s", path, asked->title);
    for (unsigned i = 0; i < verdict->detections->len; i++) {
        const Detection *detection = verdict->detections->pdata[i];
        if (detection->state <= STATE_INERT)
            add_profiler(text, verdict, path, detection);
    }
    if (text->len == 0)
        add_line(text, "%s: not instrumented", path);

    for (unsigned i = 0; i < verdict->detections->len; i++) {
        const Detection *detection = verdict->detections->pdata[i];
        if (detection->state <= STATE_INERT)
            continue;
        const char *verb = detection->state == STATE_USABLE ? "usable with " : "built with ";
        g_autofree char *label = g_strconcat(verb, detection->title, NULL);
        add_evidence(text, label, detection);
    }
    if (!g_str_equal(path, verdict->binary->path))
        add_line(text, "  a libtool script for %s", verdict->binary->path);
    for (unsigned i = 0; i < verdict->unfound->len; i++)
        add_line(text, "  needs %s, which is not found; set LD_LIBRARY_PATH",
                 (char *)verdict->unfound->pdata[i]);
    return g_string_free(text, FALSE);
}
