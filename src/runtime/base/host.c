#include "runtime/base/host.h"

#include "runtime/base/gnu_hash.h"
#include "runtime/base/interpose.h"
#include "runtime/base/loaded_file.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <stdio.h>
#include <string.h>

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

// A slot that has been bound already.
static void rebind_slot(const LoadedFile *file, BoundSlot slot, void *data)
{
    const Rebindings *rebindings = data;
    bool is_import = slot.symbol->st_shndx == SHN_UNDEF;
    // libc's calls of its own functions are not the program's.
    if (!is_import && strstr(file->path, LIBC_SO))
        return;
    for (size_t i = 0; i < rebindings->count; i++) {
        const Rebinding *rebinding = &rebindings->all[i];
        if (*slot.word == rebinding->from && !strcmp(slot.name, rebinding->name))
            loaded_file_overwrite(file, slot.word, rebinding->to);
    }
    uintptr_t chosen =
        rebindings->choose && is_import ? rebindings->choose(slot.name, slot.word) : 0;
    if (chosen)
        loaded_file_overwrite(file, slot.word, chosen);
}

// If the file has the definition, its symbol will from now on give the other: to the slots that are
// bound at their first use, and to the files that are loaded later.
static void redirect_symbol(const LoadedFile *file, const Rebinding *rebinding)
{
    const GnuHash *table = loaded_file_table(file, DT_GNU_HASH);
    ElfW(Sym) *symbols = loaded_file_table(file, DT_SYMTAB);
    const char *names = loaded_file_table(file, DT_STRTAB);
    uintptr_t base = file->bias;
    for (uint32_t i = gnu_hash_first(table, rebinding->name); i; i = gnu_hash_next(table, i)) {
        if (base + symbols[i].st_value == rebinding->from &&
            !strcmp(names + symbols[i].st_name, rebinding->name))
            loaded_file_overwrite(file, &symbols[i].st_value, rebinding->to - base);
    }
}

static int rebind_file(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    const Rebindings *rebindings = argument;
    LoadedFile file = loaded_file_of(info);
    loaded_file_visit_slots(&file, rebind_slot, argument);
    for (size_t i = 0; i < rebindings->count; i++)
        redirect_symbol(&file, &rebindings->all[i]);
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
