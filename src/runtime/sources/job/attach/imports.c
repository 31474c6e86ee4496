#include "runtime/sources/job/attach/imports.h"

#include <stddef.h>
#include <strings.h>

#ifdef __x86_64__
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GOT_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#else
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GOT_SLOT = R_AARCH64_GLOB_DAT, POINTER = R_AARCH64_ABS64 };
#endif

static bool is_named_like_mpi(const char *name)
{
    name += *name == 'P';
    return strncasecmp(name, "mpi_", 4) == 0 || strncasecmp(name, "mpix_", 5) == 0;
}

typedef struct {
    Redirector *redirect;
    void *data;
} Redirection;

static void redirect_slot(const LoadedFile *module, BoundSlot slot, void *data)
{
    const Redirection *redirection = data;
    unsigned type = ELF64_R_TYPE(slot.relocation->r_info);
    if ((type != JUMP_SLOT && type != GOT_SLOT && type != POINTER) || slot.relocation->r_addend ||
        ELF64_ST_TYPE(slot.symbol->st_info) == STT_OBJECT || !is_named_like_mpi(slot.name))
        return;
    Import import = {slot.name, slot.symbol->st_shndx != SHN_UNDEF, (void *)*slot.word};
    if (type == JUMP_SLOT && loaded_file_has(module, import.target))
        import.target = NULL;
    // An empty slot is a weak reference, by which a program tests for MPI.
    void *function = *slot.word ? redirection->redirect(import, redirection->data) : NULL;
    if (function)
        loaded_file_overwrite(module, slot.word, (uintptr_t)function);
}

void imports_redirect(const LoadedFile *module, Redirector *redirect, void *data)
{
    loaded_file_visit_slots(module, redirect_slot, &(Redirection){redirect, data});
}
