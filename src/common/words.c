#include "common/words.h"

GPtrArray *words_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void words_add(GPtrArray *words, ...)
{
    va_list args;
    va_start(args, words);
    for (const char *word; (word = va_arg(args, const char *));)
        g_ptr_array_add(words, g_strdup(word));
    va_end(args);
}

void words_add_printf(GPtrArray *words, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, args));
    va_end(args);
}

void words_add_some(GPtrArray *words, char *const *more, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(words, g_strdup(more[i]));
}

void words_add_all(GPtrArray *words, char *const *more)
{
    words_add_some(words, more, more ? g_strv_length((GStrv)more) : 0);
}

void words_extend(GPtrArray *words, const GPtrArray *more)
{
    words_add_some(words, (char **)more->pdata, more->len);
}

GStrv words_end(GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, FALSE);
}

static int by_text(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

void words_sort(GPtrArray *words)
{
    g_ptr_array_sort(words, by_text);
}

char *shell_word(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}
