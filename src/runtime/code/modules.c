#include "runtime/code/modules.h"

#include "runtime/base/arena.h"
#include "runtime/base/files.h"
#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/code/loaded_file.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

Module *all_modules;
static Module *program;
static const void *own_library;

const void *modules_own_library(void)
{
    return own_library;
}

enum { MOST_WRAPPER_COPIES = 16 };
static struct {
    uintptr_t begin, end;
} wrappers[MOST_WRAPPER_COPIES];
static unsigned wrappers_added;

void modules_add_wrappers(uintptr_t begin, uintptr_t end)
{
    // A program's constructors run after its libraries', so the latest copies are kept.
    unsigned slot = __atomic_fetch_add(&wrappers_added, 1, __ATOMIC_RELAXED) % MOST_WRAPPER_COPIES;
    wrappers[slot].end = 0;
    wrappers[slot].begin = begin;
    __atomic_store_n(&wrappers[slot].end, end, __ATOMIC_RELEASE);
}

bool modules_is_wrapper(uintptr_t pc)
{
    for (unsigned i = 0; i < wrappers_added && i < MOST_WRAPPER_COPIES; i++)
        if (pc < __atomic_load_n(&wrappers[i].end, __ATOMIC_ACQUIRE) && pc >= wrappers[i].begin)
            return true;
    return false;
}

static void find_build_id(Module *module, const ElfW(Phdr) * segment)
{
    const char *notes = (const char *)(module->bias + segment->p_vaddr);
    size_t padding = segment->p_align == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_filesz;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + padding) & ~padding;
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            note->n_descsz <= LONGEST_BUILD_ID && !strcmp((const char *)(note + 1), ELF_NOTE_GNU)) {
            memcpy(module->build_id, notes + content, note->n_descsz);
            module->build_id_size = note->n_descsz;
            module->build_id_offset = segment->p_offset + content;
            return;
        }
        at = (content + note->n_descsz + padding) & ~padding;
    }
}

static void find_file(Module *module, const char *name)
{
    if (module->is_program)
        snprintf(module->path, sizeof module->path, "%s", process.program);
    else
        process_absolute_path(module->path, name);
    struct stat status;
    if (file_status(module->is_program ? "/proc/self/exe" : module->path, &status) == 0) {
        module->modified_unix_ns = timespec_to_ns(status.st_mtim);
        module->file_size = status.st_size;
    }
}

static void describe(Module *module, const LoadedFile *file)
{
    module->map = file->map;
    module->bias = file->map->l_addr;
    for (unsigned i = 0; i < file->segment_count; i++) {
        const ElfW(Phdr) *segment = &file->segments[i];
        uintptr_t begin = module->bias + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_NOTE && !module->build_id_size)
            find_build_id(module, segment);
        if (segment->p_type != PT_LOAD)
            continue;
        module->begin = module->end ? module->begin : begin;
        module->end = end;
        if (segment->p_flags & PF_X && end - begin > module->code_end - module->code_begin) {
            module->code_begin = begin;
            module->code_end = end;
        }
    }
    find_file(module, file->map->l_name);
}

static bool is_same_mapping(const Module *a, const Module *b)
{
    return a->bias == b->bias && a->modified_unix_ns == b->modified_unix_ns &&
           a->is_plain == b->is_plain &&
           !LIBC(memcmp)(a->build_id, b->build_id, sizeof a->build_id) &&
           !LIBC(strcmp)(a->path, b->path);
}

// Returns the record to use: an old one if the same file is back at the same place.
static Module *enlist(Module *module)
{
    Module **link = &all_modules, *old = NULL;
    while (!__atomic_compare_exchange_n(link, &old, module, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE)) {
        if (!old->is_replaced && is_same_mapping(old, module)) {
            old->map = module->map;
            pages_unmap(module, sizeof *module);
            return old;
        }
        old->is_replaced |= old->begin < module->end && module->begin < old->end;
        module->number = old->number + 1;
        link = &old->next;
        old = NULL;
    }
    return module;
}

const Module *modules_of_library(const void *file)
{
    const struct link_map *map = file;
    for (const Module *module = modules_first(); module; module = module->next) {
        if (module->map == map && module->bias == map->l_addr &&
            (module_is_users(module) ? module->is_loaded
                                     : !LIBC(strcmp)(module->path, map->l_name)))
            return module;
    }
    size_t length = LIBC(strlen)(map->l_name);
    Module *module = length < PATH_MAX ? pages_map(sizeof *module) : NULL;
    if (!module)
        return NULL;
    module->is_plain = true;
    module->map = map;
    module->bias = map->l_addr;
    LIBC(memcpy)(module->path, map->l_name, length);
    return enlist(module);
}

static Module *add_users_file(const LoadedFile *file, bool is_program)
{
    Module *module = pages_map(sizeof *module);
    if (!module)
        return NULL;
    module->is_plain = module->is_program = is_program;
    describe(module, file);
    module = enlist(module);
    module->is_loaded = true;
    return module;
}

void modules_start(void)
{
    LoadedFile file;
    if (loaded_file_at(getauxval(AT_ENTRY), &file))
        program = add_users_file(&file, true);
    if (loaded_file_at((uintptr_t)modules_start, &file) && (!program || file.map != program->map))
        own_library = file.map;
}

void modules_load(ProfwrapModule *hooks)
{
    LoadedFile file;
    if (!loaded_file_at((uintptr_t)hooks, &file))
        return;
    Module *module = program && file.map == program->map ? program : add_users_file(&file, false);
    if (!module)
        return;
    module->is_plain = false;
    module->hooks_begin = (uintptr_t)hooks->hooks_begin;
    module->hooks_end = (uintptr_t)hooks->hooks_end;
    module->entry_hook = hooks->entry_hook;
    module->exit_hook = hooks->exit_hook;
    __atomic_store_n(&hooks->record, module, __ATOMIC_RELEASE);
}
