// Changing what the loader has bound in a program or library that is in memory.
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *path;
    uintptr_t bias;
    const ElfW(Phdr) * headers;
    unsigned header_count;
} LoadedFile;

static inline LoadedFile loaded_file_of(const struct dl_phdr_info *info)
{
    return (LoadedFile){info->dlpi_name, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum};
}

bool loaded_file_has(const LoadedFile *file, const void *address);

// The table that a tag of the dynamic section, such as DT_SYMTAB, points at; NULL if there is none.
void *loaded_file_table(const LoadedFile *file, ElfW(Sxword) tag);

// Also where the word is read-only. It stays as it is if the kernel refuses.
void loaded_file_overwrite(const LoadedFile *file, uintptr_t *word, uintptr_t value);

// A word that the loader fills from a symbol: a slot of the GOT, or a pointer among the data.
typedef struct {
    uintptr_t *word;
    const char *name;
    const ElfW(Sym) * symbol;
    const ElfW(Rela) * relocation;
} BoundSlot;

typedef void SlotVisitor(const LoadedFile *file, BoundSlot slot, void *data);
void loaded_file_visit_slots(const LoadedFile *file, SlotVisitor *visit, void *data);
