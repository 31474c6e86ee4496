#include "runtime/code/loaded_file.h"

#include <dlfcn.h>
#include <stddef.h>
#include <sys/auxv.h>

const struct link_map *loaded_files_first(void)
{
    return _r_debug.r_state == RT_CONSISTENT ? _r_debug.r_map : NULL;
}

// `start` is where the file's first segment is mapped, unless it is the program.
static bool describe(const struct link_map *map, const void *start, LoadedFile *file)
{
    if (!map->l_prev && !*map->l_name) {
        *file = (LoadedFile){map, (const void *)getauxval(AT_PHDR), getauxval(AT_PHNUM)};
        return true;
    }
    const ElfW(Ehdr) *header = start;
    if (!header || header->e_ident[EI_MAG0] != ELFMAG0 || header->e_ident[EI_MAG1] != ELFMAG1)
        return false;
    *file = (LoadedFile){map, (const void *)((uintptr_t)start + header->e_phoff), header->e_phnum};
    return true;
}

#ifdef DLFO_EH_SEGMENT_TYPE

bool loaded_file_at(uintptr_t address, LoadedFile *file)
{
    struct dl_find_object object;
    return _dl_find_object((void *)address, &object) == 0 &&
           describe(object.dlfo_link_map, object.dlfo_map_start, file);
}

#else

// Before glibc 2.35 every look-up takes the loader's lock, so the list is read as a debugger would.
bool loaded_file_at(uintptr_t address, LoadedFile *file)
{
    for (const struct link_map *map = loaded_files_first(); map; map = map->l_next)
        if (address >= map->l_addr && describe(map, (const void *)map->l_addr, file) &&
            loaded_file_segment(file, address, 0).end)
            return true;
    return false;
}

#endif

AddressRange loaded_file_segment(const LoadedFile *file, uintptr_t address, unsigned flags)
{
    flags |= PF_R;
    for (unsigned i = 0; i < file->segment_count; i++) {
        const ElfW(Phdr) *segment = &file->segments[i];
        uintptr_t begin = file->map->l_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (segment->p_flags & flags) == flags &&
            address - begin < segment->p_memsz)
            return (AddressRange){begin, begin + segment->p_memsz};
    }
    return (AddressRange){0, 0};
}

uintptr_t loaded_file_unwind_table(const LoadedFile *file)
{
    for (unsigned i = 0; i < file->segment_count; i++)
        if (file->segments[i].p_type == PT_GNU_EH_FRAME)
            return file->map->l_addr + file->segments[i].p_vaddr;
    return 0;
}
