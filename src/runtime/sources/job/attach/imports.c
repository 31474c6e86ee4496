#include "runtime/sources/job/attach/imports.h"

#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GOT_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GOT_SLOT = R_AARCH64_GLOB_DAT, POINTER = R_AARCH64_ABS64 };
#endif

// The first segment of this type, and one that holds `address` unless that is NULL.
static const ElfW(Phdr) * segment_of(const LoadedModule *module, unsigned type, const void *address)
{
    for (unsigned i = 0; i < module->header_count; i++) {
        const ElfW(Phdr) *segment = &module->headers[i];
        if (segment->p_type == type &&
            (!address || (ElfW(Addr))address - module->bias - segment->p_vaddr < segment->p_memsz))
            return segment;
    }
    return NULL;
}

bool loaded_module_has(const LoadedModule *module, const void *address)
{
    return address && segment_of(module, PT_LOAD, address);
}

static ElfW(Addr) dynamic_value(const LoadedModule *module, ElfW(Sxword) tag)
{
    const ElfW(Phdr) *segment = segment_of(module, PT_DYNAMIC, NULL);
    for (const ElfW(Dyn) *entry = segment ? (void *)(module->bias + segment->p_vaddr) : NULL;
         entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

// The loader relocates these in place, unless the section is read-only.
static const void *dynamic_table(const LoadedModule *module, ElfW(Sxword) tag)
{
    ElfW(Addr) address = dynamic_value(module, tag);
    return (void *)(!address || address >= module->bias ? address : address + module->bias);
}

static void store(const LoadedModule *module, void **slot, void *function)
{
    const ElfW(Phdr) *segment = segment_of(module, PT_LOAD, slot);
    if (!segment || !(segment->p_flags & PF_W))
        return;
    // Only whole pages of RELRO are protected.
    ElfW(Addr) page_size = getpagesize(), page = (ElfW(Addr))slot & -page_size;
    const ElfW(Phdr) *relro = segment_of(module, PT_GNU_RELRO, slot);
    bool is_protected = relro && page + page_size <= module->bias + relro->p_vaddr + relro->p_memsz;
    if (is_protected && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = function;
    if (is_protected)
        mprotect((void *)page, page_size, PROT_READ);
}

static bool is_named_like_mpi(const char *name)
{
    name += *name == 'P';
    return strncasecmp(name, "mpi_", 4) == 0 || strncasecmp(name, "mpix_", 5) == 0;
}

static void redirect_table(const LoadedModule *module, const ElfW(Rela) * table, size_t size,
                           Redirector *redirect, void *data)
{
    const ElfW(Sym) *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    for (size_t i = 0; table && i < size / sizeof *table; i++) {
        unsigned type = ELF64_R_TYPE(table[i].r_info);
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        if ((type != JUMP_SLOT && type != GOT_SLOT && type != POINTER) || table[i].r_addend ||
            ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT ||
            !is_named_like_mpi(names + symbol->st_name))
            continue;
        void **slot = (void **)(module->bias + table[i].r_offset);
        Import import = {names + symbol->st_name, symbol->st_shndx != SHN_UNDEF, *slot};
        if (type == JUMP_SLOT && loaded_module_has(module, *slot))
            import.target = NULL;
        // An empty slot is a weak reference, by which a program tests for MPI.
        void *function = *slot ? redirect(import, data) : NULL;
        if (function)
            store(module, slot, function);
    }
}

void imports_redirect(const LoadedModule *module, Redirector *redirect, void *data)
{
    redirect_table(module, dynamic_table(module, DT_RELA), dynamic_value(module, DT_RELASZ),
                   redirect, data);
    redirect_table(module, dynamic_table(module, DT_JMPREL), dynamic_value(module, DT_PLTRELSZ),
                   redirect, data);
}
