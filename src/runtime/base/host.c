#include "runtime/base/host.h"

#include "runtime/base/interpose.h"
#include "runtime/base/system_call.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#ifdef RUNTIME_STATIC

bool host_bypasses_us(void)
{
    return false;
}

void host_rebind(void)
{
}

void host_rebind_slots(SlotChooser *choose)
{
    (void)choose;
}

#else

enum { MOST_REBINDINGS = 64 };

typedef struct {
    const char *name;
    uintptr_t from, to;
} Rebinding;

typedef struct {
    Rebinding all[MOST_REBINDINGS];
    size_t count;
    SlotChooser *choose; // for other slots; may be NULL
} Rebindings;

typedef struct {
    const struct dl_phdr_info *info;
    const ElfW(Dyn) * dynamic;
} LoadedFile;

static uintptr_t dynamic_value(const LoadedFile *file, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = file->dynamic;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has added the file's base to these, unless the section is read-only.
static void *dynamic_table(const LoadedFile *file, ElfW(Sxword) tag)
{
    uintptr_t value = dynamic_value(file, tag), base = file->info->dlpi_addr;
    return (void *)(value && value < base ? value + base : value);
}

static int protection_of(const LoadedFile *file, uintptr_t address, uintptr_t page_mask)
{
    int protection = PROT_READ;
    for (int i = 0; i < file->info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->info->dlpi_phdr[i];
        uintptr_t begin = file->info->dlpi_addr + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_GNU_RELRO && address >= (begin & page_mask) &&
            address < (end & page_mask))
            return PROT_READ;
        if (segment->p_type == PT_LOAD && address >= begin && address < end)
            protection |= (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                          (segment->p_flags & PF_X ? PROT_EXEC : 0);
    }
    return protection;
}

static void overwrite(const LoadedFile *file, uintptr_t *word, uintptr_t value)
{
    uintptr_t page_size = getauxval(AT_PAGESZ), page = (uintptr_t)word & -page_size;
    int protection = protection_of(file, (uintptr_t)word, -page_size);
    if (system_call(SYS_mprotect, page, page_size, protection | PROT_WRITE) == 0) {
        *word = value;
        system_call(SYS_mprotect, page, page_size, protection);
    }
}

// The slots of its global offset table that have been bound already.
static void rebind_slots(const LoadedFile *file, const Rebindings *rebindings,
                         ElfW(Sxword) table_tag, ElfW(Sxword) size_tag)
{
    const ElfW(Sym) *symbols = dynamic_table(file, DT_SYMTAB);
    const char *names = dynamic_table(file, DT_STRTAB);
    const ElfW(Rela) *relocations = dynamic_table(file, table_tag);
    size_t count = relocations ? dynamic_value(file, size_tag) / sizeof *relocations : 0;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uintptr_t *slot = (uintptr_t *)(file->info->dlpi_addr + relocations[i].r_offset);
        // libc's calls of its own functions are not the program's.
        if (symbol == symbols ||
            (symbol->st_shndx != SHN_UNDEF && strstr(file->info->dlpi_name, LIBC_SO)) ||
            (uintptr_t)slot % sizeof *slot)
            continue;
        for (size_t j = 0; j < rebindings->count; j++) {
            const Rebinding *rebinding = &rebindings->all[j];
            if (*slot == rebinding->from && !strcmp(names + symbol->st_name, rebinding->name))
                overwrite(file, slot, rebinding->to);
        }
        uintptr_t chosen = rebindings->choose && symbol->st_shndx == SHN_UNDEF
                               ? rebindings->choose(names + symbol->st_name, slot)
                               : 0;
        if (chosen)
            overwrite(file, slot, chosen);
    }
}

// If the file has the definition, its symbol will from now on give the other: to the slots that are
// bound at their first use, and to the files that are loaded later.
static void redirect_symbol(const LoadedFile *file, const Rebinding *rebinding)
{
    const struct {
        uint32_t bucket_count, first_symbol, filter_size, filter_shift;
        ElfW(Addr) filter[];
    } *table = dynamic_table(file, DT_GNU_HASH);
    if (!table || !table->bucket_count)
        return;
    const uint32_t *buckets = (const uint32_t *)(table->filter + table->filter_size);
    const uint32_t *chains = buckets + table->bucket_count;
    uint32_t hash = 5381;
    for (const char *at = rebinding->name; *at; at++)
        hash = hash * 33 + *at;
    ElfW(Sym) *symbols = dynamic_table(file, DT_SYMTAB);
    const char *names = dynamic_table(file, DT_STRTAB);
    uintptr_t base = file->info->dlpi_addr;
    for (uint32_t i = buckets[hash % table->bucket_count]; i; i++) {
        if (base + symbols[i].st_value == rebinding->from &&
            !strcmp(names + symbols[i].st_name, rebinding->name))
            overwrite(file, &symbols[i].st_value, rebinding->to - base);
        if (chains[i - table->first_symbol] & 1)
            break;
    }
}

static int rebind_file(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    const Rebindings *rebindings = argument;
    for (int i = 0; i < info->dlpi_phnum; i++) {
        if (info->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        LoadedFile file = {info, (void *)(info->dlpi_addr + info->dlpi_phdr[i].p_vaddr)};
        rebind_slots(&file, rebindings, DT_JMPREL, DT_PLTRELSZ);
        rebind_slots(&file, rebindings, DT_RELA, DT_RELASZ);
        for (size_t j = 0; j < rebindings->count; j++)
            redirect_symbol(&file, &rebindings->all[j]);
    }
    return 0;
}

void host_rebind_slots(SlotChooser *choose)
{
    dl_iterate_phdr(rebind_file, &(Rebindings){.choose = choose});
}

static void add(Rebindings *rebindings, const char *name, void *from, void *to)
{
    if (rebindings->count < MOST_REBINDINGS)
        rebindings->all[rebindings->count++] = (Rebinding){name, (uintptr_t)from, (uintptr_t)to};
}

// Our stub of that name, if the loader binds to it; else NULL.
static void *stub_in_force(const char *name)
{
    void *found = dlsym(RTLD_DEFAULT, name);
    Dl_info file;
    return found && dladdr(found, &file) && strstr(file.dli_fname, "/libprofwrap.so") ? found
                                                                                      : NULL;
}

// If the program does not call us for this function, it does not for any.
bool host_bypasses_us(void)
{
    return dlsym(RTLD_DEFAULT, "fopen") == LIBC(fopen);
}

void host_rebind(void)
{
    bool is_bypassed = host_bypasses_us();
    Rebindings rebindings = {0};
    for (const Interposer *each = __start_profwrap_interposers; each < __stop_profwrap_interposers;
         each++) {
        bool is_libc = each->entry != each->next;
        if (is_bypassed && each->is_vital && each->next && is_libc)
            add(&rebindings, each->name, each->next, each->entry);
        else if (!is_bypassed && each->entry && !is_libc && stub_in_force(each->name))
            add(&rebindings, each->name, stub_in_force(each->name), each->next);
    }
    if (rebindings.count)
        dl_iterate_phdr(rebind_file, &rebindings);
}

#endif
