#include "runtime/code/modules.h"

#include "runtime/base/files.h"
#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/output/writer.h"
#include "runtime/record/recorder.h"
#include "runtime/sources/sample/light.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static Module *all_modules;

Module *modules_first(void)
{
    return __atomic_load_n(&all_modules, __ATOMIC_ACQUIRE);
}

const Module *modules_find(uintptr_t address)
{
    const Module *module = modules_first();
    while (module && !(module->is_loaded && address >= module->begin && address < module->end))
        module = module->next;
    return module;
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
    module->is_program = !*name;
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

static int describe_if_match(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    Module *module = argument;
    const ElfW(Phdr) *end = info->dlpi_phdr + info->dlpi_phnum;
    module->bias = info->dlpi_addr;
    module->begin = module->end = 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++) {
        if (segment->p_type == PT_LOAD && !module->end)
            module->begin = module->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD)
            module->end = module->bias + segment->p_vaddr + segment->p_memsz;
    }
    if (module->hooks_begin < module->begin || module->hooks_begin >= module->end)
        return 0;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < end; segment++) {
        if (segment->p_type == PT_GNU_EH_FRAME)
            module->unwind_table = (const uint8_t *)(module->bias + segment->p_vaddr);
        else if (segment->p_type == PT_NOTE && !module->build_id_size)
            find_build_id(module, segment);
    }
    find_file(module, info->dlpi_name);
    return 1;
}

static bool is_same_mapping(const Module *a, const Module *b)
{
    return a->bias == b->bias && a->modified_unix_ns == b->modified_unix_ns &&
           !memcmp(a->build_id, b->build_id, sizeof a->build_id) && !strcmp(a->path, b->path);
}

// Returns the record to use: an old one if the same file is back at the same place.
static Module *enlist(Module *module)
{
    Module **link = &all_modules, *old = NULL;
    while (!__atomic_compare_exchange_n(link, &old, module, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE)) {
        if (!old->is_replaced && old->begin < module->end && module->begin < old->end) {
            if (is_same_mapping(old, module))
                return old;
            old->is_replaced = true;
            for (Thread *thread = threads_first(); thread; thread = thread->next)
                tree_retire_module(&thread->tree, old);
        }
        module->number = old->number + 1;
        link = &old->next;
        old = NULL;
    }
    return module;
}

void modules_load(ProfwrapModule *file)
{
    Module *module = pages_map(sizeof *module);
    if (!module)
        return;
    module->hooks_begin = (uintptr_t)file->hooks_begin;
    module->hooks_end = (uintptr_t)file->hooks_end;
    if (dl_iterate_phdr(describe_if_match, module)) {
        file->record = enlist(module);
        file->record->is_loaded = true;
    }
    if (file->record != module)
        pages_unmap(module, sizeof *module);
}

void profwrap_module_load(ProfwrapModule *file)
{
    int saved_errno = errno;
    process.has_constructed = true;
    interpose_start();
    recorder_start_thread();
    // With the claim held, a program's own strcmp or memcpy cannot lead back here.
    Thread *thread = frames_claim((uintptr_t)PROFWRAP_HERE);
    static bool has_loaded_one;
    bool is_first = process.pid && !__atomic_exchange_n(&has_loaded_one, true, __ATOMIC_RELAXED);
    if (file && !file->record && process.pid)
        modules_load(file);
    if (thread)
        frames_release(thread);
    if (is_first)
        SOURCES_CALL(constructed);
    errno = saved_errno;
}

// Runs at exit as well as at dlclose, so the hooks stay usable.
void profwrap_module_unload(ProfwrapModule *file)
{
    Module *module = file->record;
    if (!module || module->is_program)
        return;
    writer_keep_symbols(module);
    module->is_loaded = false;
    light_wait_for_changes();
    // A last tail call's jump is about to become unreadable.
    profwrap_resume(PROFWRAP_HERE);
}
