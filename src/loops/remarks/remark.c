#include "loops/remarks/remark.h"

#include "loops/outline/source_file.h"

#include <string.h>

// The names are stored in users' programs.
static const struct {
    const char *name;
    const char *text;
} kinds[REMARK_KINDS] = {
    [REMARK_NO_REASON] = {"failed", "not vectorised"},
    [REMARK_UNSUPPORTED] = {"unsupported", "not vectorised: an operation has no vector form"},
    [REMARK_NOT_WORTH_IT] = {"cost", "not vectorised: the compiler expects no gain"},
    [REMARK_BRANCH] = {"branch", "not vectorised: it branches or leaves early"},
    [REMARK_SCATTERED] = {"scattered", "not vectorised: its accesses are scattered"},
    [REMARK_CALL] = {"call", "not vectorised: it calls a function"},
    [REMARK_ERRNO] = {"errno", "not vectorised: a maths call may set errno"},
    [REMARK_UNKNOWN_TRIPS] = {"trips", "not vectorised: its trip count is not known"},
    [REMARK_LOW_LEVEL] = {"level", "not vectorised: it needs -O3"},
    [REMARK_OVERLAP] = {"overlap", "not vectorised: its arrays may overlap"},
    [REMARK_DEPENDENCE] = {"dependence", "not vectorised: a trip needs an earlier one"},
    [REMARK_STRICT_SUM] = {"sum", "not vectorised: its sum must stay in order"},
    [REMARK_VECTORISED] = {"vectorised", "vectorised"},
    [REMARK_SUM_IN_ORDER] = {"in-order", "vectorised, but its sum is added in order"},
    [REMARK_TEMPORARY] = {"temporary", "array copy"},
};

void remark_store(GString *section, Remark remark)
{
    g_autofree char *path = g_canonicalize_filename(remark.file, NULL);
    if (!source_is_system(path) && !strchr(path, '\n'))
        g_string_append_printf(section, "%s %u %u %u %s\n", kinds[remark.kind].name, remark.bytes,
                               remark.lanes, remark.line, path);
}

static void read_remark(GArray *remarks, const char *line)
{
    enum { NAME, BYTES, LANES, LINE, PATH, FIELDS };
    g_auto(GStrv) fields = g_strsplit(line, " ", FIELDS);
    if (g_strv_length(fields) < FIELDS)
        return;
    for (RemarkKind kind = REMARK_NONE + 1; kind < REMARK_KINDS; kind++) {
        if (strcmp(fields[NAME], kinds[kind].name) != 0)
            continue;
        Remark remark = {kind, strtoul(fields[BYTES], NULL, 10), strtoul(fields[LANES], NULL, 10),
                         strtoul(fields[LINE], NULL, 10), g_intern_string(fields[PATH])};
        g_array_append_val(remarks, remark);
    }
}

GArray *remarks_read(const char *section, size_t size)
{
    GArray *remarks = g_array_new(FALSE, FALSE, sizeof(Remark));
    for (const char *end; size && (end = memchr(section, '\n', size));) {
        const char *start = section;
        while (!*start)
            start++;
        g_autofree char *line = g_strndup(start, end - start);
        read_remark(remarks, line);
        size -= end + 1 - section;
        section = end + 1;
    }
    return remarks;
}

char *remark_text(const Remark *remark)
{
    const char *text = kinds[remark->kind].text;
    if (remark->kind != REMARK_VECTORISED)
        return g_strdup(text);
    return remark->bytes ? g_strdup_printf("%s, %u bytes at a time", text, remark->bytes)
                         : g_strdup_printf("%s, %u trips at a time", text, remark->lanes);
}
