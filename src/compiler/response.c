#include "compiler/response.h"

#include <libiberty/libiberty.h>
#include <sys/stat.h>

#include "common/words.h"

typedef struct {
    const char *dir;
    GPtrArray *words;
    unsigned files;
    off_t bytes;
} Expansion;

static char *read_response(Expansion *expansion, const char *name)
{
    g_autofree char *path = expansion->dir && !g_path_is_absolute(name)
                                ? g_build_filename(expansion->dir, name, NULL)
                                : g_strdup(name);
    struct stat status;
    char *text = NULL;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        ++expansion->files > RESPONSE_MAX_FILES ||
        status.st_size > RESPONSE_MAX_BYTES - expansion->bytes)
        return NULL;
    expansion->bytes += status.st_size;
    // clang passes over a byte order mark.
    if (g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, "\xef\xbb\xbf"))
        memset(text, ' ', 3);
    return text;
}

static void expand(Expansion *expansion, char *const *words, unsigned depth)
{
    for (; *words; words++) {
        g_autofree char *text = **words == '@' && depth < RESPONSE_MAX_DEPTH
                                    ? read_response(expansion, *words + 1)
                                    : NULL;
        if (!text) {
            words_add(expansion->words, *words, NULL);
        } else if (*g_strchug(text)) {
            char **inner = buildargv(text);
            expand(expansion, inner, depth + 1);
            freeargv(inner);
        }
    }
}

GStrv response_expand(char *const *words, const char *dir)
{
    Expansion expansion = {.dir = dir, .words = words_new()};
    expand(&expansion, words, 0);
    return words_end(expansion.words);
}
