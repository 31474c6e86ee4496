// The ${placeholders} in a definition's words and commands.
#pragma once

#include <glib.h>

// Appends each word to `out`, with its placeholders replaced from `values` (NAME=VALUE). A word
// whose placeholder has no value is left out. The word $(name) becomes the words of a query.
void placeholder_expand_words(GPtrArray *out, const char *const *words, char *const *values);

// Replaces the placeholders in a shell command by their quoted values.
char *placeholder_expand_shell(const char *command, char *const *values);

// Quotes a word for the shell, if it needs that.
char *shell_word(const char *word);
