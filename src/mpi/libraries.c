#include "mpi/libraries.h"

#include "binary/elf_file.h"
#include "mpi/tool.h"

#include <string.h>

static bool base_name_matches(const char *pattern, const char *path)
{
    const char *slash = strrchr(path, '/');
    return g_regex_match_simple(pattern, slash ? slash + 1 : path, G_REGEX_RAW, 0);
}

bool libraries_come_with_compiler(const char *compiler)
{
    return g_getenv("CRAYPE_VERSION") && base_name_matches("^(cc|CC|ftn)$", compiler);
}

// Whether a file is named like an MPI's own library, not like a tool for it or serial stubs.
static bool is_mpi_file(const char *path)
{
    return strstr(path, "libmpi") &&
           base_name_matches(
               "^libmpi(?!.*(stub|serial|dummy))(ch\\w*|fort\\w*|cxx\\w*|_\\w+)?(-\\w+)?"
               "\\.(a|so[.0-9]*)$",
               path);
}

bool libraries_is_archive(const char *path)
{
    return g_str_has_suffix(path, ".a");
}

bool libraries_has_standard_abi(const char *path)
{
    return base_name_matches("^libmpi_abi\\.", path);
}

// `name` is what follows -l.
static bool names_mpi(const char *name)
{
    g_autofree char *file = g_strdup_printf("lib%s.so", name);
    return is_mpi_file(*name == ':' ? name + 1 : file);
}

static bool is_mpi_word(const char *word)
{
    if (g_str_has_prefix(word, "-Wl,")) {
        g_auto(GStrv) parts = g_strsplit(word + strlen("-Wl,"), ",", -1);
        for (char **part = parts; *part; part++)
            if (is_mpi_word(*part))
                return true;
    }
    if (g_str_has_prefix(word, "-l"))
        return names_mpi(word + 2);
    return *word != '-' && is_mpi_file(word);
}

// The linker's options for finding libraries, and those by which an mpicc chooses among its own:
// -mpi-abi, -static-mpi, -mt_mpi, -link_mpi=dbg and the like.
static bool steers_search(const char *word)
{
    return *word == '-' &&
           g_regex_match_simple("^-((Wl,-)?[LB]|static|-sysroot=|(fuse-ld|cc|cxx|fc|config)=|"
                                "-?([a-km-z][a-z]*[-_]|link_)?mpi([-_=]|$))",
                                word, G_REGEX_RAW, 0);
}

GPtrArray *libraries_probe(const char *const *command)
{
    GPtrArray *probe = tool_command(command[0]);
    for (const char *const *at = command + 1; *at; at++) {
        bool takes_next =
            at[1] && g_strv_contains((const char *[]){"-L", "-l", "-B", "-o", NULL}, *at);
        g_autofree char *word = g_strconcat(*at, takes_next ? at[1] : NULL, NULL);
        at += takes_next;
        if (is_mpi_word(word) || steers_search(word))
            g_ptr_array_add(probe, g_steal_pointer(&word));
    }
    return probe;
}

bool libraries_are_named(const GPtrArray *probe)
{
    for (unsigned i = 1; i < probe->len; i++)
        if (is_mpi_word(probe->pdata[i]))
            return true;
    return false;
}

static void add_export(GHashTable *exports, const char *name, const char *path)
{
    if ((g_ascii_strncasecmp(name, "mpi", 3) == 0 || g_str_has_prefix(name, "PMPI")) &&
        !g_hash_table_contains(exports, name))
        g_hash_table_insert(exports, g_strdup(name), (char *)path);
}

static void add_exports(GHashTable *exports, const char *path)
{
    g_autoptr(Elf) elf = elf_file_open(path, NULL);
    size_t count = 0;
    const Elf_Arsym *index = elf_kind(elf) == ELF_K_AR ? elf_getarsym(elf, &count) : NULL;
    for (size_t i = 0; index && index[i].as_name; i++)
        add_export(exports, index[i].as_name, path);

    SymbolTable table = elf_file_symbols(elf, SHT_DYNSYM);
    for (size_t i = table.first_global; i < table.count; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(&table, i, &symbol);
        if (*name && symbol.st_shndx != SHN_UNDEF && GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
            add_export(exports, name, path);
    }
}

GHashTable *libraries_exports(const GPtrArray *paths)
{
    GHashTable *exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < paths->len; i++)
        add_exports(exports, paths->pdata[i]);
    return exports;
}

// The name is not enough: a project may have a libmpi_utils of its own.
bool libraries_is_mpi(const char *path)
{
    if (!is_mpi_file(path))
        return false;
    static const char *const names[] = {"MPI_Init",  "MPI_INIT",   "mpi_init",
                                        "mpi_init_", "mpi_init__", "mpi_init_f08_"};
    g_autoptr(GHashTable) exports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_exports(exports, path);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_hash_table_contains(exports, names[i]))
            return true;
    return false;
}

// Linkers print "PATH", "-lNAME (PATH)" or "PATH(MEMBER)".
static char *traced_path(char *line)
{
    char *opening = strrchr(line, '(');
    if (!opening || !g_str_has_suffix(line, ")"))
        return line;
    line[strlen(line) - 1] = *opening = '\0';
    return g_str_has_prefix(line, "-l") ? opening + 1 : line;
}

GPtrArray *libraries_find(const GPtrArray *probe, const char *scratch)
{
    bool is_static = false;
    for (unsigned i = 1; i < probe->len; i++)
        is_static |=
            g_str_equal(probe->pdata[i], "-static") || g_str_equal(probe->pdata[i], "-static-pie");
    g_autofree char *output = g_build_filename(scratch, "probe", NULL), *trace = NULL;
    // Only the trace matters: a link with no objects may well fail.
    tool_run(probe, &trace, NULL, "-Wl,--trace", "-nostartfiles", "-o", output,
             is_static ? "-Wl,-e,0" : "-shared", NULL);

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(trace ? trace : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        const char *path = traced_path(*line);
        if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL) &&
            libraries_is_mpi(path))
            g_ptr_array_add(paths, g_strdup(path));
    }
    return paths;
}
