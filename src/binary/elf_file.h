// An open ELF file, and the tables in it that several readers need.
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

// Maps a regular file. It need not be ELF: ask elf_kind(). No descriptor stays open.
Elf *elf_file_open(const char *path, GError **error);
// The same for bytes in memory, which must outlive the result. NULL if they are damaged.
Elf *elf_file_in_memory(const char *bytes, size_t size);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

// The first section of a type (SHT_...), or NULL.
Elf_Scn *elf_file_section(Elf *elf, GElf_Word type);

// The first section with a name, or NULL.
Elf_Scn *elf_file_named_section(Elf *elf, const char *name);

// The name of a section, or "" if it has none.
const char *elf_file_section_name(Elf *elf, const GElf_Shdr *header);

typedef struct {
    Elf_Data *entries;
    size_t count;
    size_t first_global;
    const char *strings; // ends with a NUL
    size_t strings_size;
} SymbolTable;

// The SHT_SYMTAB or SHT_DYNSYM table. It is empty if the file has none, or a damaged one.
SymbolTable elf_file_symbols(Elf *elf, GElf_Word type);

// Reads an entry and returns its name, which is "" if the entry is damaged.
const char *symbol_table_get(const SymbolTable *table, size_t index, GElf_Sym *symbol);
