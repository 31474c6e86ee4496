// The ${placeholders} in a definition's words and commands.
#pragma once

#include "definition/definition.h"

// Refuses, with its position, a placeholder that this definition gives no value.
bool placeholder_check(const Definition *definition, GError **error);

// Appends each word to `out`, with its placeholders replaced from `values` (NAME=VALUE). The
// word $(name) becomes the words of a query.
void placeholder_expand_words(GPtrArray *out, const char *const *words, char *const *values);

// Replaces the placeholders in a shell command by their quoted values.
char *placeholder_expand_shell(const char *command, char *const *values);
