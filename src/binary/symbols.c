#include "binary/symbols.h"

#include <dwarf.h>
#include <string.h>

#include "binary/debug_info.h"
#include "binary/elf_file.h"
#include "binary/inlining.h"
#include "binary/names.h"
#include "binary/ranges.h"
#include "binary/system_sources.h"
#include "common/error.h"

G_STATIC_ASSERT(offsetof(Symbol, size) == offsetof(Range, size));

struct Symbols {
    Elf *elf;
    GArray *code;      // of Symbol, by address
    bool uses_fortran; // calls a Fortran library; decides where no debug information does
    bool stripped;
    GPtrArray *names;          // in the source, for each element of `code`; NULL until asked for
    GHashTable *inlined_names; // the address of a name in the DWARF -> the name in the source
    GHashTable *inlined;       // the address of an abstract entry -> InlinedFunction *, or NULL
    DebugInfo *debug;          // this and the rest are NULL until needed
    Inlining *inlining;
    GHashTable *cloned; // a set of linker names without suffixes
};

static void add_code(Symbols *symbols, const SymbolTable *table, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        GElf_Sym entry;
        const char *name = symbol_table_get(table, i, &entry);
        if (GELF_ST_TYPE(entry.st_info) != STT_FUNC)
            continue;
        if (entry.st_shndx == SHN_UNDEF)
            symbols->uses_fortran |= g_str_has_prefix(name, "_gfortran_");
        else if (entry.st_size > 0 && *name)
            g_array_append_vals(symbols->code, &(Symbol){entry.st_value, entry.st_size, name}, 1);
    }
}

Symbols *symbols_open(const char *path, GError **error)
{
    g_autoptr(Elf) elf = elf_file_open(path, error);
    if (!elf)
        return NULL;
    if (elf_kind(elf) != ELF_K_ELF) {
        error_set(error, "%s is not an ELF file", path);
        return NULL;
    }
    if (!elf_file_section(elf, SHT_STRTAB)) {
        error_set(error, "%s is truncated, or too large for the memory at hand", path);
        return NULL;
    }
    SymbolTable table = elf_file_symbols(elf, SHT_SYMTAB);
    bool stripped = table.count == 0;
    if (stripped)
        table = elf_file_symbols(elf, SHT_DYNSYM);

    Symbols *symbols = g_new0(Symbols, 1);
    symbols->elf = g_steal_pointer(&elf);
    symbols->stripped = stripped;
    symbols->inlined = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    symbols->code = g_array_sized_new(FALSE, FALSE, sizeof(Symbol), table.count);
    symbols->inlined_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    // Of the aliases of one address the first is found, and a global name is the better one.
    add_code(symbols, &table, table.first_global, table.count);
    add_code(symbols, &table, 0, table.first_global);
    ranges_sort(symbols->code);
    symbols->names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(symbols->names, (int)symbols->code->len);
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    if (!symbols)
        return;
    g_clear_pointer(&symbols->cloned, g_hash_table_unref);
    g_clear_pointer(&symbols->inlining, inlining_free);
    g_clear_pointer(&symbols->debug, debug_info_free);
    g_hash_table_unref(symbols->inlined_names);
    g_hash_table_unref(symbols->inlined);
    g_ptr_array_unref(symbols->names);
    g_array_unref(symbols->code);
    elf_end(symbols->elf);
    g_free(symbols);
}

static DebugInfo *debug_info(Symbols *symbols)
{
    if (!symbols->debug)
        symbols->debug = debug_info_new(symbols->elf);
    return symbols->debug;
}

bool symbols_are_stripped(const Symbols *symbols)
{
    return symbols->stripped;
}

const void *symbols_section(Symbols *symbols, const char *name, size_t *size)
{
    Elf_Data *data = elf_getdata(elf_file_named_section(symbols->elf, name), NULL);
    *size = data && data->d_buf ? data->d_size : 0;
    return data ? data->d_buf : NULL;
}

const Symbol *symbols_find(Symbols *symbols, uint64_t address)
{
    return ranges_find(symbols->code, address);
}

static bool is_fortran(Symbols *symbols, const Symbol *symbol)
{
    Dwarf_Die *entry = debug_info_function(debug_info(symbols), symbol->start);
    if (!entry)
        entry = debug_info_unit(debug_info(symbols), symbol->start);
    return entry ? debug_entry_is_fortran(entry) : symbols->uses_fortran;
}

static void note_main_program(Dwarf_Die *function, void *name)
{
    if (dwarf_hasattr(function, DW_AT_main_subprogram))
        *(const char **)name = dwarf_diename(function);
}

// The symbol's name with that of the PROGRAM statement in place of MAIN__.
static char *name_of_main_program(Symbols *symbols, const Symbol *symbol)
{
    const char *suffixes = symbol->linker_name + name_base_length(symbol->linker_name);
    const char *program = NULL;
    Dwarf_Die *function = debug_info_function(debug_info(symbols), symbol->start);
    Dwarf_Die *unit = debug_info_unit(debug_info(symbols), symbol->start);
    if (function && !*suffixes)
        program = dwarf_diename(function);
    else if (unit)
        debug_entry_walk(unit, DW_TAG_subprogram, false, note_main_program, &program);
    g_autofree char *renamed = g_strconcat(program ? program : "MAIN__", suffixes, NULL);
    return name_in_source(renamed, false);
}

static char *make_name(Symbols *symbols, const Symbol *symbol)
{
    const char *name = symbol->linker_name;
    if (name_is_fortran_main(name))
        return name_of_main_program(symbols, symbol);
    if (name_is_anonymous_openmp(name)) {
        SourcePlace place = symbols_definition(symbols, symbol);
        if (place.file) {
            g_autofree char *file = g_path_get_basename(place.file);
            return g_strdup_printf("%s:%u [OpenMP]", file, place.line);
        }
    }
    return name_in_source(name, name_depends_on_language(name) && is_fortran(symbols, symbol));
}

const char *symbols_name(Symbols *symbols, const Symbol *symbol)
{
    void **name = &symbols->names->pdata[symbol - (const Symbol *)symbols->code->data];
    if (!*name)
        *name = make_name(symbols, symbol);
    return *name;
}

const char *symbols_variable_name(Symbols *symbols, uint64_t address)
{
    SymbolTable table = elf_file_symbols(symbols->elf, symbols->stripped ? SHT_DYNSYM : SHT_SYMTAB);
    for (size_t i = 0; i < table.count; i++) {
        GElf_Sym entry;
        const char *name = symbol_table_get(&table, i, &entry);
        if (GELF_ST_TYPE(entry.st_info) != STT_OBJECT || address - entry.st_value >= entry.st_size)
            continue;
        // The compiler's own names start with a dot, and have no clone suffix to drop.
        g_autofree char *in_source = *name == '.' ? g_strdup(name) : name_in_source(name, false);
        return g_intern_string(in_source);
    }
    return NULL;
}

bool symbols_call_continues(const Symbol *caller, const Symbol *callee)
{
    return name_call_continues(caller->linker_name, callee->linker_name);
}

bool symbol_may_continue(const Symbol *callee)
{
    return name_may_continue(callee->linker_name);
}

bool symbol_is_part(const Symbol *symbol)
{
    return name_is_part(symbol->linker_name);
}

SourcePlace symbols_definition(Symbols *symbols, const Symbol *symbol)
{
    return debug_info_definition(debug_info(symbols), symbol->start);
}

const char *symbols_producer(Symbols *symbols, uint64_t address)
{
    DebugInfo *info = debug_info(symbols);
    Dwarf_Die *entry = debug_info_function(info, address) ?: debug_info_unit(info, address);
    return entry ? debug_entry_producer(entry) : NULL;
}

static GHashTable *find_cloned(const GArray *code)
{
    GHashTable *cloned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < code->len; i++) {
        const char *name = g_array_index(code, Symbol, i).linker_name;
        if (name_is_clone(name))
            g_hash_table_add(cloned, name_base(name));
    }
    return cloned;
}

bool symbols_also_inlined(Symbols *symbols, const Symbol *symbol)
{
    if (!symbols->inlining) {
        symbols->inlining = inlining_new(debug_info(symbols));
        symbols->cloned = find_cloned(symbols->code);
    }
    g_autofree char *base = name_base(symbol->linker_name);
    return inlining_happened(symbols->inlining, symbol->start, base,
                             g_hash_table_contains(symbols->cloned, base));
}

static const char *name_of_inlined(Symbols *symbols, Dwarf_Die *call)
{
    const char *linker_name = debug_entry_name(call);
    if (!linker_name)
        return "?";
    char *name = g_hash_table_lookup(symbols->inlined_names, linker_name);
    if (!name) {
        name = name_is_fortran_main(linker_name) && dwarf_diename(call)
                   ? g_strdup(dwarf_diename(call))
                   : name_in_source(linker_name, debug_entry_is_fortran(call));
        g_hash_table_insert(symbols->inlined_names, (void *)linker_name, name);
    }
    return name;
}

// Replaces a scope with the block or inlined call directly inside it that holds the address.
static bool enter_scope(Dwarf_Die *scope, uint64_t address)
{
    Dwarf_Die child;
    for (int status = dwarf_child(scope, &child); status == 0;
         status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
            dwarf_haspc(&child, address) == 1) {
            *scope = child;
            return true;
        }
    }
    return false;
}

// The entries of the calls that were inlined at an address, the outermost first.
static GArray *inlined_calls(Symbols *symbols, uint64_t address)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die *function = debug_info_function(debug_info(symbols), address);
    Dwarf_Die scope = function ? *function : (Dwarf_Die){0};
    while (function && enter_scope(&scope, address))
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
            g_array_append_val(calls, scope);
    return calls;
}

// The line that an address has in the function that makes `calls[depth]`, or in the innermost one.
static SourcePlace place_at_depth(Symbols *symbols, GArray *calls, unsigned depth, uint64_t address)
{
    if (depth == calls->len)
        return debug_info_line(symbols->debug, address);
    return debug_info_call_site(symbols->debug, &g_array_index(calls, Dwarf_Die, depth));
}

GArray *symbols_inline_chain(Symbols *symbols, uint64_t address)
{
    GArray *chain = g_array_new(FALSE, FALSE, sizeof(InlineFrame));
    const Symbol *symbol = symbols_find(symbols, address);
    if (!symbol)
        return chain;
    g_autoptr(GArray) calls = inlined_calls(symbols, address);
    for (unsigned depth = calls->len + 1; depth-- > 0;) {
        InlineFrame frame = {
            depth ? name_of_inlined(symbols, &g_array_index(calls, Dwarf_Die, depth - 1))
                  : symbols_name(symbols, symbol),
            place_at_depth(symbols, calls, depth, address)};
        g_array_append_val(chain, frame);
    }
    return chain;
}

// NULL if it is the system's.
static InlinedFunction *describe_inlined(Symbols *symbols, GArray *calls, unsigned depth,
                                         uint64_t address)
{
    Dwarf_Die *call = &g_array_index(calls, Dwarf_Die, depth);
    SourcePlace definition = debug_info_declaration(symbols->debug, call);
    // GCC does not say where a lambda is.
    if (!definition.file)
        definition = place_at_depth(symbols, calls, depth + 1, address);
    if (!definition.file || source_is_system(definition.file))
        return NULL;
    uint64_t copy = debug_info_out_of_line(symbols->debug, call, address);
    InlinedFunction function = {name_of_inlined(symbols, call), definition,
                                copy ? symbols_find(symbols, copy) : NULL};
    return g_memdup2(&function, sizeof function);
}

void symbols_inlined_at(Symbols *symbols, uint64_t address, GPtrArray *functions)
{
    g_autoptr(GArray) calls = inlined_calls(symbols, address);
    for (unsigned depth = 0; depth < calls->len; depth++) {
        void *origin = debug_entry_origin(&g_array_index(calls, Dwarf_Die, depth)), *function;
        if (!g_hash_table_lookup_extended(symbols->inlined, origin, NULL, &function)) {
            function = describe_inlined(symbols, calls, depth, address);
            g_hash_table_insert(symbols->inlined, origin, function);
        }
        if (function)
            g_ptr_array_add(functions, function);
    }
}
