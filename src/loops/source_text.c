#include "loops/source_text.h"

#include "common/error.h"
#include "loops/outline/source_file.h"

#include <string.h>
#include <sys/stat.h>

static bool is_unchanged(const SourceFile *file, GBytes *text)
{
    if (file->checksum) {
        g_autofree char *checksum = source_checksum(text);
        return strcmp(checksum, file->checksum) == 0;
    }
    // An older version that is moved into its place keeps its mtime, but gets a new ctime. So does
    // the right version when the whole project is copied.
    struct stat status;
    if (stat(file->path, &status) != 0)
        return false;
    struct timespec changed = file->was_copied ? status.st_mtim : status.st_ctim;
    return changed.tv_sec * UINT64_C(1000000000) + changed.tv_nsec <= file->built_unix_ns;
}

static GPtrArray *split_lines(GBytes *bytes)
{
    enum { TAB_WIDTH = 8 };
    size_t size;
    const char *text = g_bytes_get_data(bytes, &size);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i <= size; i++) {
        if (i == size ? line->len > 0 : text[i] == '\n') {
            g_ptr_array_add(lines, g_strchomp(g_strdup(line->str)));
            g_string_truncate(line, 0);
        } else if (i < size && text[i] == '\t') {
            g_string_append_printf(line, "%*s", (int)(TAB_WIDTH - line->len % TAB_WIDTH), "");
        } else if (i < size) {
            g_string_append_c(line, text[i]);
        }
    }
    return lines;
}

GPtrArray *source_text_read(const SourceFile *file, GError **error)
{
    g_autoptr(GBytes) text = source_read(file->path, error);
    if (!text)
        return NULL;
    if (file->has_versions)
        error_set(error, "%s changed during the build: objects were made from different versions",
                  file->path);
    else if (!is_unchanged(file, text))
        error_set(error, "%s has changed since the build", file->path);
    else
        return split_lines(text);
    return NULL;
}

bool source_text_is_structure(const char *line, bool is_fortran)
{
    static GRegex *patterns[2];
    if (!patterns[0]) {
        patterns[0] = g_regex_new("^([\\s{};]|else\\b|catch\\s*\\([^()]*\\))*(//.*|/\\*.*\\*/)?$",
                                  G_REGEX_RAW, 0, NULL);
        patterns[1] = g_regex_new("^[\\s\\d]*(end\\s*(do|if|select|where|block|associate|forall|"
                                  "subroutine|function|program)\\s*\\w*|end|else|continue|contains|"
                                  "case\\s*(default|\\(.*\\)))\\s*(!.*)?$",
                                  G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    }
    return g_regex_match(patterns[is_fortran], line, 0, NULL);
}
