// A toolchain's archives are either stripped, and the linker then puts the names of their objects
// in place of those of their sources; or they have debug information, with the sources' paths.
#include "check/toolchain_sources.h"

#include <string.h>

#include "binary/elf_file.h"
#include "check/traces.h"

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_paths(GHashTable *names, Elf_Scn *section)
{
    static const char *const folders[] = {
        "/libgcc/",    "/libstdc++-v3/", "/libgfortran/",  "/libgomp/",     "/libquadmath/",
        "/libatomic/", "/libbacktrace/", "/libsanitizer/", "/compiler-rt/",
    };
    const Elf_Data *data = elf_rawdata(section, NULL);
    if (!data || !data->d_buf)
        return;
    const char *text = data->d_buf, *end = text + data->d_size;
    for (const char *stop; (stop = memchr(text, '\0', end - text)); text = stop + 1) {
        if (!strchr(text, '/'))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
            if (strstr(text, folders[i]))
                g_hash_table_add(names, (void *)base_name(text));
    }
}

bool toolchain_sources_include(ToolchainSources *sources, const char *name)
{
    static const char *const known[] = {
        "*.o", "*.o[sS]",
        // Start files keep their names.
        "abi-note.c", "crtbegin.c", "crtend.c", "crtfastmath.c", "crtprec.c", "crtstuff.c",
        "crt1.c", "Scrt1.c", "elf-init.c", "gmon-start.c", "offloadstuff.c", "static-reloc.c",
        // libstdc++ compiles these through links in its build folder, so they have no path.
        "basic_file.cc", "c++locale.cc", "codecvt_members.cc", "collate_members*.cc",
        "cp-demangle.c", "ctype_configure_char.cc", "ctype_members.cc", "messages_members*.cc",
        "monetary_members*.cc", "numeric_members*.cc", "time_members.cc", NULL};
    name = base_name(name);
    if (!strchr(name, '.') || patterns_match(known, name))
        return true;
    if (!sources->in_debug_information) {
        sources->in_debug_information = g_hash_table_new(g_str_hash, g_str_equal);
        add_paths(sources->in_debug_information,
                  elf_file_named_section(sources->elf, ".debug_str"));
        add_paths(sources->in_debug_information,
                  elf_file_named_section(sources->elf, ".debug_line_str"));
    }
    return g_hash_table_contains(sources->in_debug_information, name);
}

void toolchain_sources_clear(ToolchainSources *sources)
{
    g_clear_pointer(&sources->in_debug_information, g_hash_table_unref);
}
