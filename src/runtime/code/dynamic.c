#include "runtime/code/dynamic.h"

#include "runtime/base/gnu_hash.h"

#include <stddef.h>

#ifdef __aarch64__
enum { PLT_SLOT = R_AARCH64_JUMP_SLOT, GOT_SLOT = R_AARCH64_GLOB_DAT };
enum { IFUNC_SLOT = R_AARCH64_IRELATIVE };
#else
enum { PLT_SLOT = R_X86_64_JUMP_SLOT, GOT_SLOT = R_X86_64_GLOB_DAT };
enum { IFUNC_SLOT = R_X86_64_IRELATIVE };
#endif
enum { OLD_VERSION = 0x8000 }; // of a symbol that is kept for old programs

typedef struct {
    uintptr_t bias;
    const ElfW(Sym) * symbols;
    const char *strings;
    const ElfW(Half) * versions;
    const uint32_t *hash;
    const GnuHash *gnu_hash;
    const ElfW(Rela) * plt_relocations, *other_relocations;
    size_t plt_count, other_count;
} Tables;

static Tables read_tables(const struct link_map *file)
{
    Tables tables = {.bias = file->l_addr};
    for (const ElfW(Dyn) *entry = file->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        // The loader has added the bias, unless the section is read-only as in the vDSO.
        uintptr_t value = entry->d_un.d_ptr;
        const void *address = (const void *)(value < tables.bias ? value + tables.bias : value);
        if (entry->d_tag == DT_SYMTAB)
            tables.symbols = address;
        else if (entry->d_tag == DT_STRTAB)
            tables.strings = address;
        else if (entry->d_tag == DT_VERSYM)
            tables.versions = address;
        else if (entry->d_tag == DT_HASH)
            tables.hash = address;
        else if (entry->d_tag == DT_GNU_HASH)
            tables.gnu_hash = address;
        else if (entry->d_tag == DT_JMPREL)
            tables.plt_relocations = address;
        else if (entry->d_tag == DT_PLTRELSZ)
            tables.plt_count = value / sizeof(ElfW(Rela));
        else if (entry->d_tag == DT_RELA)
            tables.other_relocations = address;
        else if (entry->d_tag == DT_RELASZ)
            tables.other_count = value / sizeof(ElfW(Rela));
    }
    return tables.symbols && tables.strings ? tables : (Tables){0};
}

// Only the hash tables tell. In GNU's, the last symbol ends the chain that starts last.
static size_t count_symbols(const Tables *tables)
{
    if (!tables->gnu_hash)
        return tables->hash ? tables->hash[1] : 0;
    const uint32_t *buckets = gnu_hash_buckets(tables->gnu_hash);
    uint32_t last = 0;
    for (uint32_t i = 0; i < tables->gnu_hash->bucket_count; i++)
        last = buckets[i] > last ? buckets[i] : last;
    if (!last)
        return 0;
    while (gnu_hash_next(tables->gnu_hash, last))
        last++;
    return last + 1;
}

// NULL after the last.
static const ElfW(Rela) * relocation_at(const Tables *tables, size_t index)
{
    if (index < tables->plt_count)
        return &tables->plt_relocations[index];
    index -= tables->plt_count;
    return index < tables->other_count ? &tables->other_relocations[index] : NULL;
}

// A pointer among the program's data has a relocation too, but may have been changed since.
static const char *bound_name(const Tables *tables, const ElfW(Rela) * relocation)
{
    unsigned type = ELF64_R_TYPE(relocation->r_info);
    const ElfW(Sym) *symbol = &tables->symbols[ELF64_R_SYM(relocation->r_info)];
    return type == PLT_SLOT || type == GOT_SLOT ? tables->strings + symbol->st_name : NULL;
}

static uintptr_t slot_value(const Tables *tables, const ElfW(Rela) * relocation)
{
    return *(const uintptr_t *)(tables->bias + relocation->r_offset);
}

const char *dynamic_slot_name(const struct link_map *file, uintptr_t slot)
{
    Tables tables = read_tables(file);
    const ElfW(Rela) * each;
    for (size_t i = 0; (each = relocation_at(&tables, i)); i++)
        if (tables.bias + each->r_offset == slot)
            return bound_name(&tables, each);
    return NULL;
}

const char *dynamic_import_name(const struct link_map *file, uintptr_t function)
{
    Tables tables = read_tables(file);
    const ElfW(Rela) * each;
    for (size_t i = 0; (each = relocation_at(&tables, i)); i++)
        if (bound_name(&tables, each) && slot_value(&tables, each) == function)
            return bound_name(&tables, each);
    return NULL;
}

// The resolver, less the bias, that chose this function for the file's own calls; or 0.
static uintptr_t find_resolver(const Tables *tables, uintptr_t function)
{
    const ElfW(Rela) * each;
    for (size_t i = 0; (each = relocation_at(tables, i)); i++)
        if (ELF64_R_TYPE(each->r_info) == IFUNC_SLOT && slot_value(tables, each) == function)
            return each->r_addend;
    return 0;
}

// Lower for `free` than for `cfree` or `__libc_free`.
static size_t obscurity(const char *name)
{
    size_t length = 0;
    while (name[length])
        length++;
    return length + (*name == '_' ? 1000 : 0);
}

const char *dynamic_export_name(const struct link_map *file, uintptr_t pc, uintptr_t function)
{
    Tables tables = read_tables(file);
    uintptr_t resolver = function ? find_resolver(&tables, function) : 0;
    const char *best = NULL;
    for (size_t i = 0, count = count_symbols(&tables); i < count; i++) {
        const ElfW(Sym) *symbol = &tables.symbols[i];
        uintptr_t start = tables.bias + symbol->st_value;
        unsigned type = ELF64_ST_TYPE(symbol->st_info);
        bool is_match = type == STT_GNU_IFUNC ? symbol->st_value == resolver
                                              : type == STT_FUNC && (start == function ||
                                                                     pc - start < symbol->st_size);
        const char *name = tables.strings + symbol->st_name;
        if (is_match && symbol->st_shndx != SHN_UNDEF &&
            (!best || obscurity(name) < obscurity(best)))
            best = name;
    }
    return best;
}

// strcmp may be the program's own, or a sanitizer's.
static bool is_same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

uintptr_t dynamic_definition(const struct link_map *file, const char *name)
{
    Tables tables = read_tables(file);
    // Without GNU's table, all are gone through from the last. Symbol 0 is none.
    const GnuHash *table = tables.gnu_hash;
    size_t i = table ? gnu_hash_first(table, name) : tables.hash ? count_symbols(&tables) - 1 : 0;
    for (; i; i = table ? gnu_hash_next(table, i) : i - 1)
        if (tables.symbols[i].st_shndx != SHN_UNDEF &&
            !(tables.versions && tables.versions[i] & OLD_VERSION) &&
            is_same_text(tables.strings + tables.symbols[i].st_name, name))
            return tables.bias + tables.symbols[i].st_value;
    return 0;
}
