#include "makefile/guide/prompt.h"

#include <stdio.h>
#include <string.h>

#include "common/cli.h"

void prompt_show_error(GError **error)
{
    fflush(stdout);
    cli_say("%s", (*error)->message);
    g_clear_error(error);
}

// Bash lends its line editor: linking one would slow each make of an adapted project. The
// suggestion is the history's one entry, and the reply comes back on standard error.
static const char read_line[] = "exec 3>&2 2>&1; HISTFILE=; history -s -- \"$2\"; "
                                "read -erp \"$1 [$2]: \" && printf %s \"$REPLY\" >&3";

char *prompt_ask(const char *question, const char *suggestion)
{
    const char *argv[] = {"bash", "-c", read_line, "bash", question, suggestion, NULL};
    g_autofree char *reply = NULL;
    g_autoptr(GError) error = NULL;
    int status = 0;
    fflush(stdout);
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                      NULL, NULL, NULL, &reply, &status, &error))
        cli_fail("guided use needs bash; without it, use --diff or --apply: %s", error->message);
    if (status)
        putchar('\n');
    if (status || g_str_equal(g_strstrip(reply), "q"))
        return NULL;
    return g_strdup(*reply ? reply : suggestion);
}

char prompt_choose(const char *question, const char *letters)
{
    for (;;) {
        g_autofree char *reply = prompt_ask(question, (char[]){letters[0], '\0'});
        if (!reply || g_str_equal(reply, "quit"))
            return 'q';
        if (strchr(letters, g_ascii_tolower(*reply)))
            return g_ascii_tolower(*reply);
    }
}
