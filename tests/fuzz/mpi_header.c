// Any text as a preprocessed mpi.h, of a library that defines all that it declares.
#include "mpi/generate.h"
#include "mpi/prototypes.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GPtrArray) prototypes = prototypes_parse(text ? text : "");
    g_autoptr(GHashTable) exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < prototypes->len; i++) {
        const char *name = ((Prototype *)prototypes->pdata[i])->name;
        g_hash_table_insert(exports, g_strdup(name), "libmpi.so");
        g_hash_table_insert(exports, g_strconcat("P", name, NULL), "libmpi.a");
        g_hash_table_insert(exports, g_ascii_strdown(name, -1), "libmpi.a");
    }
    g_auto(Generated) generated = generate_wrappers(prototypes, exports);
    g_assert_cmpuint(generated.functions, ==, prototypes->len);
    return 0;
}
