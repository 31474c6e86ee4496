// Questions on a terminal, with a line editor. q or the end of input means quit.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The reply, or `suggestion` for an empty one. NULL means quit.
char *prompt_ask(const char *question, const char *suggestion);

// One of `letters`, of which the first is the suggestion; or 'q'.
char prompt_choose(const char *question, const char *letters);

// Prints the error, and clears it.
void prompt_show_error(GError **error);
