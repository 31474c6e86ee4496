// The files that the loader has mapped, found by address. Safe in a signal handler: no lock is
// taken and no system call made.
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const struct link_map *map;
    const ElfW(Phdr) * segments;
    unsigned segment_count;
} LoadedFile;

// From `begin` up to but not including `end`.
typedef struct {
    uintptr_t begin, end;
} AddressRange;

static inline bool range_holds(AddressRange range, uintptr_t address, uintptr_t size)
{
    return address >= range.begin && address < range.end && size <= range.end - address;
}

// False if no file holds the address.
bool loaded_file_at(uintptr_t address, LoadedFile *file);

// The readable segment that holds the address and has these PF_ flags too; empty if there is none.
AddressRange loaded_file_segment(const LoadedFile *file, uintptr_t address, unsigned flags);

// The address of its .eh_frame_hdr, or 0.
uintptr_t loaded_file_unwind_table(const LoadedFile *file);

// The head of the loader's list, or NULL while a file is being added to it or taken from it.
const struct link_map *loaded_files_first(void);
