// In a symbol table each object's local symbols follow an STT_FILE entry with its source's name.
// So a source with no mark among them was compiled without profwrap.
#include "check/coverage.h"

#include <string.h>

#include "binary/elf_file.h"
#include "binary/marks.h"
#include "check/toolchain_sources.h"
#include "definition/definition.h"

static const char unseen[] = "not compiled by profwrap";
static const char unconnected[] = "linked without the recorder";
static const char sampled[] = "only sampled, as the compiler has no hooks";
static const char unhooked[] = "its link generated the code without hooks";

static void free_missing(void *missing)
{
    g_free(((MissingSource *)missing)->source);
    g_free(missing);
}

// nvcc hands the host's side of NAME.cu to the compiler in a temporary file.
static char *name_as_written(const char *source)
{
    const char *number = g_str_has_prefix(source, "tmpxft_") ? strchr(source, '-') : NULL;
    const char *stem = number ? strchr(number, '_') : NULL;
    const char *end = stem ? strstr(stem, ".cudafe1.cpp") : NULL;
    return end ? g_strdup_printf("%.*s.cu", (int)(end - stem - 1), stem + 1) : g_strdup(source);
}

static void add_missing(Coverage *coverage, const char *source, const char *reason)
{
    MissingSource missing = {source ? name_as_written(source) : NULL, reason};
    g_ptr_array_add(coverage->missing, g_memdup2(&missing, sizeof missing));
    coverage->unconnected += reason == unconnected;
    coverage->sampled += reason == sampled;
    coverage->unseen += reason == unseen;
}

Coverage *coverage_new(const char *path)
{
    Coverage *coverage = g_new0(Coverage, 1);
    coverage->path = g_strdup(path);
    coverage->missing = g_ptr_array_new_with_free_func(free_missing);
    coverage->exact = true;
    return coverage;
}

Coverage *coverage_copy(const Coverage *coverage)
{
    Coverage *copy = g_memdup2(coverage, sizeof *coverage);
    copy->path = g_strdup(coverage->path);
    g_ptr_array_ref(copy->missing);
    return copy;
}

void coverage_free(Coverage *coverage)
{
    if (!coverage)
        return;
    g_ptr_array_unref(coverage->missing);
    g_free(coverage->path);
    g_free(coverage);
}

bool mark_instruments_for(Mark mark, const char *name)
{
    if (mark.state == MARK_LINK_TIME && mark.profiler == 0)
        return g_str_equal(name, PROFILER_BUILTIN);
    // The built-in profiler samples code that has no hooks.
    if (mark.state == MARK_NO_HOOKS)
        return g_str_equal(name, PROFILER_BUILTIN) && mark.profiler == mark_hash(name);
    return (mark.state == MARK_INSTRUMENTED || mark.state == MARK_LINK_TIME) &&
           mark.profiler == mark_hash(name);
}

// NULL if nothing is missing.
static const char *why_missing(Mark mark, const Binary *binary)
{
    if (mark_instruments_for(mark, PROFILER_BUILTIN))
        return binary->dynamic && !binary->linked ? unconnected
               : mark.state == MARK_NO_HOOKS      ? sampled
                                                  : NULL;
    switch (mark.state) {
    case MARK_INSTRUMENTED:
    case MARK_LINK_TIME:
        return "compiled for another profiler";
    case MARK_EXCLUDED:
        return "excluded";
    case MARK_ASSEMBLER:
        return "assembler";
    case MARK_FREESTANDING:
        return "freestanding";
    case MARK_NO_HOOKS:
        return "its compiler has no hooks";
    default:
        return "marked by a newer profwrap";
    }
}

static void add_marked(Coverage *coverage, const Binary *binary, const char *source, Mark mark)
{
    if (mark.state == MARK_SKIPPED || g_strcmp0(source, NVCC_LINK_SOURCE) == 0)
        return;
    const char *reason = why_missing(mark, binary);
    if (reason)
        add_missing(coverage, source, reason);
    else
        coverage->instrumented++;
}

// GCC's link-time optimiser leaves one such symbol for each source that has debug information.
static bool is_lto_source_symbol(const char *name, const GElf_Sym *symbol)
{
    const char *hash = strrchr(name, '.');
    return GELF_ST_TYPE(symbol->st_info) == STT_NOTYPE && symbol->st_shndx != SHN_UNDEF && hash &&
           hash[1] && hash[1 + strspn(hash + 1, "0123456789abcdef")] == '\0' &&
           memchr(name, '.', hash - name);
}

// As by objcopy --prefix-symbols.
static bool is_renamed_mark(const char *name, const GElf_Sym *symbol)
{
    return symbol->st_shndx == SHN_ABS && g_str_has_suffix(name, MARK_SYMBOL);
}

// What a symbol table tells of the sources.
typedef struct {
    bool has_names;         // stripping, also of debug information alone, takes them away
    unsigned marks;         // of single sources
    unsigned unnamed_marks; // under GCC's LTO these come with each source's debug information
    unsigned lto_sources;
} Census;

static Census take_census(const Binary *binary, const SymbolTable *table, bool has_lto)
{
    Census census = {0};
    const char *source = "";
    for (size_t i = 0; i < (has_lto ? table->count : table->first_global); i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(table, i, &symbol);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            source = name;
            census.has_names |= binary->dynamic || (*name && !g_str_has_suffix(name, ".o"));
        } else if (is_mark_symbol(name, &symbol)) {
            bool of_source = mark_unpack(symbol.st_value).state != MARK_LINK_TIME;
            census.marks += of_source;
            census.unnamed_marks += of_source && !*source;
        } else if (is_renamed_mark(name, &symbol)) {
            census.marks++;
        } else if (has_lto) {
            census.lto_sources += is_lto_source_symbol(name, &symbol);
        }
    }
    return census;
}

// Adds the sources that have no mark and, if `marked_too`, those that have one. `has_lto` says that
// the link gave hooks to the code that it generated.
static void add_named_sources(Coverage *coverage, const Binary *binary, Elf *elf,
                              const SymbolTable *table, bool marked_too, bool has_lto)
{
    g_auto(ToolchainSources) toolchain = {.elf = elf};
    const char *source = NULL; // the latest, until its mark is seen
    bool is_from_lto = false;
    for (size_t i = 0; i < table->first_global; i++) {
        GElf_Sym symbol;
        const char *name = symbol_table_get(table, i, &symbol);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) {
            if (source && !toolchain_sources_include(&toolchain, source))
                add_missing(coverage, source, unseen);
            source = *name ? name : NULL;
            is_from_lto = !*name && binary->linked;
        } else if (is_mark_symbol(name, &symbol)) {
            // clang's objects bring their hooks along; only GCC's get them at the link.
            GElf_Sym next;
            bool by_clang = g_str_has_prefix(symbol_table_get(table, i + 1, &next), MARK_TEXT);
            if (marked_too && is_from_lto && !has_lto && !by_clang)
                add_missing(coverage, NULL, unhooked);
            else if (marked_too && mark_unpack(symbol.st_value).state != MARK_LINK_TIME)
                add_marked(coverage, binary, source, mark_unpack(symbol.st_value));
            source = NULL;
        } else if (is_renamed_mark(name, &symbol)) {
            add_missing(coverage, source, "objcopy renamed its hooks");
            source = NULL;
        } else if (symbol.st_shndx == SHN_ABS && g_str_equal(name, MARK_OWN_SYMBOL)) {
            source = NULL;
        }
    }
    if (source && !toolchain_sources_include(&toolchain, source))
        add_missing(coverage, source, unseen);
}

// The link adds hooks to all the code that it generates, whoever compiled the objects.
static void add_link_time_code(Coverage *coverage, const Binary *binary, Mark mark,
                               unsigned sources, unsigned counted)
{
    if (sources == 0)
        coverage->exact = false;
    for (unsigned i = counted; i < MAX(sources, 1); i++)
        add_marked(coverage, binary, NULL, mark);
}

void coverage_add(Coverage *coverage, const Binary *binary, const BinaryContent *content)
{
    const Mark *marks = (const Mark *)binary->marks->data, *link_time = NULL;
    unsigned notes = 0;
    for (unsigned i = 0; i < binary->marks->len; i++) {
        if (marks[i].state == MARK_LINK_TIME)
            link_time = &marks[i];
        else
            notes++;
    }
    SymbolTable table =
        content->elf ? elf_file_symbols(content->elf, SHT_SYMTAB) : (SymbolTable){0};
    Census census = take_census(binary, &table, link_time != NULL);
    bool named = census.has_names && (census.marks > 0 || notes == 0);
    // clang's LTO merges the symbols of all the marks into one.
    bool by_symbols = named && census.marks >= notes;
    const char *object = binary->dynamic ? NULL : binary->path;

    if (named)
        add_named_sources(coverage, binary, content->elf, &table, by_symbols, link_time);
    else if (!object)
        coverage->exact = false;
    else if (binary->marks->len == 0)
        add_missing(coverage, object, unseen);
    for (unsigned i = 0; !by_symbols && i < binary->marks->len; i++)
        if (marks[i].state != MARK_LINK_TIME)
            add_marked(coverage, binary, object, marks[i]);
    if (link_time)
        add_link_time_code(coverage, binary, *link_time, census.lto_sources,
                           by_symbols ? census.unnamed_marks : 0);
}

// Appends "a.c, b.c and 2 more (excluded)", naming at most *room files.
static void describe_group(GString *text, const GPtrArray *missing, const char *reason,
                           unsigned *room)
{
    unsigned named = 0, others = 0;
    for (unsigned i = 0; i < missing->len; i++) {
        const MissingSource *file = missing->pdata[i];
        if (file->reason != reason)
            continue;
        if (file->source && named < *room)
            g_string_append_printf(text, "%s%s", named++ ? ", " : "", file->source);
        else
            others++;
    }
    if (named && others)
        g_string_append_printf(text, " and %u more", others);
    else if (others)
        g_string_append_printf(text, "%u file%s", others, others == 1 ? "" : "s");
    g_string_append_printf(text, " (%s)", reason);
    *room -= named;
}

char *coverage_describe(const Coverage *coverage, unsigned limit)
{
    unsigned total = coverage->instrumented + coverage->missing->len;
    if (total == 0)
        return g_strdup(unseen);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %u%s source file%s", coverage->instrumented, total,
                    coverage->exact ? "" : " known", total == 1 ? "" : "s");
    g_autoptr(GHashTable) reasons = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < coverage->missing->len; i++) {
        const char *reason = ((const MissingSource *)coverage->missing->pdata[i])->reason;
        if (!g_hash_table_add(reasons, (void *)reason))
            continue;
        g_string_append(text, i == 0 ? "; missing: " : ", ");
        describe_group(text, coverage->missing, reason, &limit);
    }
    return g_string_free(text, FALSE);
}
