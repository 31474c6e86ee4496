#include "compiler/marking.h"

#include <inttypes.h>

#include "common/paths.h"
#include "common/words.h"

static void add_specs(GPtrArray *words)
{
    g_autofree char *dir = paths_data("marks"), *helpers = paths_private("");
    words_add_printf(words, "-B%s/", dir);
    words_add_printf(words, "-B%s/", helpers);
    words_add_printf(words, "-specs=%s/gcc.specs", dir);
}

void marking_add_compile(GPtrArray *words, MarkingMethod method, Mark mark, bool assembler)
{
    g_autofree char *number = g_strdup_printf("0x%016" PRIx64, mark_pack(mark));
    if (method == MARKING_SPECS) {
        add_specs(words);
        words_add_printf(words, "--profwrap-mark=%s", number);
    } else if (method == MARKING_HEADER && assembler) {
        words_add_printf(words, "-Wa,-defsym," MARK_SYMBOL "=%s", number);
    } else if (method == MARKING_HEADER) {
        // As a system header it stays out of the dependencies that -MMD writes.
        g_autofree char *dir = paths_data("marks");
        words_add_printf(words, "-idirafter%s", dir);
        words_add(words, "-includeprofwrap-mark.h", NULL);
        words_add_printf(words, "-DPROFWRAP_OBJECT_MARK=%s", number);
    }
}

GStrv marking_command(Mark mark, const char *object)
{
    GPtrArray *words = words_new();
    words_add(words, "/bin/sh", NULL);
    g_ptr_array_add(words, paths_data("marks/mark-object.sh"));
    words_add_printf(words, "%" PRId64, (int64_t)mark_pack(mark));
    words_add(words, object, NULL);
    return words_end(words);
}

void marking_add_library_dir(GPtrArray *words, const char *dir)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    for (; *dir; dir++)
        g_string_append_printf(digits, "%02x", (unsigned char)*dir);
    if (digits->len)
        words_add_printf(words, "-Wl,--defsym=" MARK_LIBRARIES_SYMBOL "%s=0", digits->str);
}

void marking_add_link(GPtrArray *words, MarkingMethod method)
{
    if (method == MARKING_SPECS)
        add_specs(words);
}
