// Any text, as a Makefile and as the output of `make -n`.
#include <stdint.h>

#include "makefile/probe/submakes.h"
#include "makefile/read/block.h"
#include "makefile/read/lines.h"
#include "makefile/read/shell.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);

    g_autoptr(GArray) lines = lines_read(text);
    const char *next = text;
    for (guint i = 0; i < lines->len; i++) {
        g_assert_true(g_array_index(lines, MakefileLine, i).text.start == next);
        next += g_array_index(lines, MakefileLine, i).text.length;
    }
    g_assert_true(!*next);

    g_free(submakes_mark(text));
    for (next = text; *next;)
        g_array_unref(shell_read_line(&next));

    g_auto(BlockParts) given = {0};
    if (!block_remove(text, "Makefile", &given, NULL))
        return 0;
    g_strfreev(block_others(given.content));
    g_autofree char *adapted =
        block_insert(given.own, &(MarkedBlock){BLOCK_DEFAULT, "X = 1\n"}, "Makefile", NULL);
    g_free(block_insert(given.own, &(MarkedBlock){BLOCK_CMAKE, ""}, "CMakeLists.txt", NULL));
    g_auto(BlockParts) restored = {0};
    g_assert_true(block_remove(adapted, "Makefile", &restored, NULL));
    g_assert_cmpstr(restored.own, ==, given.own);
    return 0;
}
