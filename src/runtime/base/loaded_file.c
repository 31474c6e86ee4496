#include "runtime/base/loaded_file.h"

#include "runtime/base/system_call.h"

#include <stddef.h>
#include <sys/auxv.h>
#include <sys/mman.h>

// The first segment of this type, and one that holds `address` unless that is NULL.
static const ElfW(Phdr) * segment_of(const LoadedFile *file, unsigned type, const void *address)
{
    for (unsigned i = 0; i < file->header_count; i++) {
        const ElfW(Phdr) *segment = &file->headers[i];
        if (segment->p_type == type &&
            (!address || (uintptr_t)address - file->bias - segment->p_vaddr < segment->p_memsz))
            return segment;
    }
    return NULL;
}

bool loaded_file_has(const LoadedFile *file, const void *address)
{
    return address && segment_of(file, PT_LOAD, address);
}

static uintptr_t dynamic_value(const LoadedFile *file, ElfW(Sxword) tag)
{
    const ElfW(Phdr) *segment = segment_of(file, PT_DYNAMIC, NULL);
    for (const ElfW(Dyn) *entry = segment ? (void *)(file->bias + segment->p_vaddr) : NULL;
         entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// The loader has added the bias to these, unless the section is read-only.
void *loaded_file_table(const LoadedFile *file, ElfW(Sxword) tag)
{
    uintptr_t value = dynamic_value(file, tag);
    return (void *)(value && value < file->bias ? value + file->bias : value);
}

static int protection_of(const LoadedFile *file, const void *address, uintptr_t page_mask)
{
    // The loader protects RELRO up to its last page boundary.
    const ElfW(Phdr) *relro = segment_of(file, PT_GNU_RELRO, NULL);
    uintptr_t begin = relro ? file->bias + relro->p_vaddr : 0;
    if (relro && (uintptr_t)address >= (begin & page_mask) &&
        (uintptr_t)address < ((begin + relro->p_memsz) & page_mask))
        return PROT_READ;
    const ElfW(Phdr) *segment = segment_of(file, PT_LOAD, address);
    unsigned flags = segment ? segment->p_flags : 0;
    return PROT_READ | (flags & PF_W ? PROT_WRITE : 0) | (flags & PF_X ? PROT_EXEC : 0);
}

void loaded_file_overwrite(const LoadedFile *file, uintptr_t *word, uintptr_t value)
{
    uintptr_t page_size = getauxval(AT_PAGESZ), page = (uintptr_t)word & -page_size;
    int protection = protection_of(file, word, -page_size);
    if (system_call(SYS_mprotect, page, page_size, protection | PROT_WRITE) == 0) {
        *word = value;
        system_call(SYS_mprotect, page, page_size, protection);
    }
}

static void visit_table(const LoadedFile *file, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                        SlotVisitor *visit, void *data)
{
    const ElfW(Sym) *symbols = loaded_file_table(file, DT_SYMTAB);
    const char *names = loaded_file_table(file, DT_STRTAB);
    const ElfW(Rela) *relocations = loaded_file_table(file, table_tag);
    size_t count = relocations ? dynamic_value(file, size_tag) / sizeof *relocations : 0;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uintptr_t *word = (uintptr_t *)(file->bias + relocations[i].r_offset);
        if (symbol != symbols && (uintptr_t)word % sizeof *word == 0)
            visit(file, (BoundSlot){word, names + symbol->st_name, symbol, &relocations[i]}, data);
    }
}

void loaded_file_visit_slots(const LoadedFile *file, SlotVisitor *visit, void *data)
{
    visit_table(file, DT_JMPREL, DT_PLTRELSZ, visit, data);
    visit_table(file, DT_RELA, DT_RELASZ, visit, data);
}
