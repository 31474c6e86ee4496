// Building argument vectors. The array owns copies of its words.
#pragma once

#include <glib.h>

GPtrArray *words_new(void);

void words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void words_add_printf(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
void words_add_some(GPtrArray *words, char *const *more, unsigned count);
// `more` ends in NULL, or is NULL.
void words_add_all(GPtrArray *words, char *const *more);
void words_extend(GPtrArray *words, const GPtrArray *more);
void words_sort(GPtrArray *words);

// Frees the array and returns its words, ending in NULL.
GStrv words_end(GPtrArray *words);

// A copy of the word, quoted for the shell if it needs that.
char *shell_word(const char *word);
