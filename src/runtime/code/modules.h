// The instrumented files of the process: the program and its libraries, also those since unloaded.
#pragma once

#include "runtime/hooks/layout.h"

#include <linux/limits.h>
#include <stdbool.h>
#include <stddef.h>

enum { LONGEST_BUILD_ID = 32 };

typedef struct Module {
    struct Module *next;
    uint32_t number;
    bool is_program, is_loaded;
    bool is_replaced; // other code has taken its addresses
    uintptr_t bias;   // what the loader added to the file's addresses
    uintptr_t begin, end;
    uintptr_t hooks_begin, hooks_end;
    const uint8_t *unwind_table; // .eh_frame_hdr, or NULL

    // Which version of the file was mapped.
    uint8_t build_id[LONGEST_BUILD_ID];
    size_t build_id_size, build_id_offset;
    uint64_t modified_unix_ns, file_size;
    char key[2 * LONGEST_BUILD_ID + 16]; // its name in the output's folder of symbols
    char path[PATH_MAX];
} Module;

// In order of loading; follow `next`. The list only grows.
Module *modules_first(void);

// The loaded module that holds this address, or NULL.
const Module *modules_find(uintptr_t address);

// Sets file->record, unless memory has run out.
void modules_load(ProfwrapModule *file);
