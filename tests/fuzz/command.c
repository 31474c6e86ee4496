// A compiler command line, one word to a line. The same bytes are the response file @self.
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/paths.h"
#include "compiler/linker.h"
#include "compiler/rewrite.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    // The row names its dialect, or a program of the input's choosing would be asked for one.
    CompilerRow row = {.names = "gcc g++ mpicc.*", .language = FACT_C, .dialect = "gcc"};
    static Compilers *loaded;
    if (!loaded) {
        // tests/fuzz/run starts it in the build folder.
        g_autofree char *bin = g_canonicalize_filename("bin", NULL);
        paths_set_bin_dir(bin);
        loaded = compilers_load(NULL);
    }
    g_assert_nonnull(loaded);
    Compilers compilers = *loaded;
    compilers.rows = (CompilerRow *[]){&row, NULL};

    int fd = memfd_create("self", 0);
    g_assert_true(write(fd, data, size) == (ssize_t)size);
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) argv = g_strsplit(text, "\n", -1);
    for (char **word = argv; *word; word++)
        if (g_str_equal(*word, "@self")) {
            g_free(*word);
            *word = g_strdup_printf("@/proc/self/fd/%d", fd);
        }
    g_autoptr(CompilerCommand) command = command_new(&compilers, argv, "/nowhere");
    g_autoptr(CompilerCommand) link = argv[0] ? linker_command_new(argv) : NULL;
    close(fd);
    g_autoptr(DefinitionFlags) flags = definition_flags_new(NULL);
    if (link) {
        g_ptr_array_unref(linker_possible_files(link));
        g_strfreev(linker_rewrite(link, flags, true));
    }
    if (!command)
        return 0;

    // With nothing to add, not a word may change.
    g_auto(GStrv) same = rewrite_command(command, flags, false);
    g_assert_cmpstrv(same, argv);

    g_strfreev(rewrite_command(command, flags, true));
    g_ptr_array_unref(command_outputs(command));
    if (command->inputs->len)
        g_strfreev(rewrite_compile_one(command, command->inputs->len - 1, "object.o"));
    g_autofree char **objects = g_new0(char *, command->inputs->len);
    g_strfreev(rewrite_link_objects(command, objects));
    return 0;
}
