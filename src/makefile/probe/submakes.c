#include "makefile/probe/submakes.h"

#include <string.h>

#include "compiler/names.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

#define HARMLESS "cd pushd popd echo printf true : test [ for set exit"

static bool only_starts_make(const MakefileLine *line)
{
    if (line->kind != LINE_RECIPE || !span_contains(line->text, "make") ||
        span_contains(line->text, "`") || span_contains(line->text, "$$("))
        return false;
    g_autofree char *recipe = g_strndup(line->text.start + 1, line->text.length - 1);
    const char *start = recipe + strspn(recipe, "@- \t");
    g_autoptr(GArray) commands = shell_read_line(&start);
    bool starts_make = false;
    for (guint i = 0; i < commands->len; i++) {
        const char *program = g_array_index(commands, ShellCommand, i).words[0];
        if (names_match(MAKE_NAMES, program))
            starts_make = true;
        else if (!names_match(HARMLESS, program))
            return false;
    }
    // With CRLF, the shell reader stops at a continued line.
    return starts_make && !*start;
}

char *submakes_mark(const char *text)
{
    // There, a + runs the whole recipe.
    if (strstr(text, ".ONESHELL"))
        return NULL;
    g_autoptr(GArray) lines = lines_read(text);
    g_autoptr(GString) marked = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        const MakefileLine *line = &g_array_index(lines, MakefileLine, i);
        gsize start = marked->len;
        g_string_append_len(marked, line->text.start, (gssize)line->text.length);
        if (only_starts_make(line))
            g_string_insert_c(marked, (gssize)start + 1, '+');
    }
    return marked->len > strlen(text) ? g_strdup(marked->str) : NULL;
}
