// A toolchain's archives are either stripped, and the linker then puts the names of their objects
// in place of those of their sources; or they have debug information, with the sources' paths; or,
// like Intel's, they have bare names, and the link has noted where they are.
#include "check/toolchain_sources.h"

#include <string.h>

#include "binary/binary.h"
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
                g_hash_table_add(names, g_strdup(base_name(text)));
    }
}

static void add_member_sources(G_GNUC_UNUSED const Binary *member, const BinaryContent *content,
                               void *names)
{
    SymbolTable table =
        content->elf ? elf_file_symbols(content->elf, SHT_SYMTAB) : (SymbolTable){0};
    for (size_t i = 0; i < table.first_global; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE)
            g_hash_table_add(names, g_strdup(base_name(name)));
    }
}

static void add_archives(GHashTable *names, const char *hex_dir)
{
    static const char *const archives[] = {"imf",     "svml",   "irc",      "irng",  "ipgo",
                                           "decimal", "ifcore", "ifcoremt", "ifport"};
    g_autoptr(GString) dir = g_string_new(NULL);
    for (const char *digit = hex_dir; g_ascii_isxdigit(digit[0]) && digit[1]; digit += 2)
        g_string_append_c(dir,
                          16 * g_ascii_xdigit_value(digit[0]) + g_ascii_xdigit_value(digit[1]));
    for (size_t i = 0; i < G_N_ELEMENTS(archives); i++) {
        g_autofree char *path = g_strdup_printf("%s/lib%s.a", dir->str, archives[i]);
        binary_free(binary_visit(path, add_member_sources, names, NULL));
    }
}

static GHashTable *find_names(Elf *elf)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_paths(names, elf_file_named_section(elf, ".debug_str"));
    add_paths(names, elf_file_named_section(elf, ".debug_line_str"));
    SymbolTable table = elf_file_symbols(elf, SHT_SYMTAB);
    for (size_t i = 0; i < table.count; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        if (symbol.st_shndx == SHN_ABS && g_str_has_prefix(name, MARK_LIBRARIES_SYMBOL))
            add_archives(names, name + strlen(MARK_LIBRARIES_SYMBOL));
    }
    return names;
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
        "monetary_members*.cc", "numeric_members*.cc", "time_members.cc",
        // CUDA's runtime, which any compiler may link.
        NVCC_LINK_SOURCE, "cuda_device_runtime.*", "cuda_runtime_api.cpp", "cudart_*.cpp",
        "cuos*.cpp", "generated_cuda_*.cpp", "generated_error_tables.cpp",
        "runtime_error_table.cpp", "tools_runtime_*.cpp", NULL};
    name = base_name(name);
    if (!strchr(name, '.') || patterns_match(known, name))
        return true;
    if (!sources->names)
        sources->names = find_names(sources->elf);
    return g_hash_table_contains(sources->names, name);
}

void toolchain_sources_clear(ToolchainSources *sources)
{
    g_clear_pointer(&sources->names, g_hash_table_unref);
}
