// The files of the process that the profile refers to, also those since unloaded. The user's files
// are the program and the instrumented libraries. Plain libraries are added as stacks meet them.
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
    bool is_plain;    // has no hooks
    bool is_deleted;  // its file was gone before its symbols could be kept
    bool is_replaced; // other code has taken its addresses
    uintptr_t bias;   // what the loader added to the file's addresses
    const void *map;  // the loader's link_map

    // Of the user's files only.
    uintptr_t begin, end, code_begin, code_end;
    uintptr_t hooks_begin, hooks_end;
    const uint8_t *entry_hook, *exit_hook;
    // Which version of the file was mapped.
    uint8_t build_id[LONGEST_BUILD_ID];
    size_t build_id_size, build_id_offset;
    uint64_t modified_unix_ns, file_size;
    char key[2 * LONGEST_BUILD_ID + 16]; // its name in the output's folder of symbols

    char path[PATH_MAX];
} Module;

extern Module *all_modules __attribute__((visibility("hidden")));

// In order of their numbers; follow `next`. The list only grows.
static inline Module *modules_first(void)
{
    return __atomic_load_n(&all_modules, __ATOMIC_ACQUIRE);
}

// Plain libraries are opaque: their symbols are not kept.
static inline bool module_is_users(const Module *module)
{
    return module->is_program || !module->is_plain;
}

// The user's loaded file that holds this address, or NULL.
static inline const Module *modules_find(uintptr_t address)
{
    const Module *module = modules_first();
    while (module && !(address >= module->begin && address < module->end && module->is_loaded))
        module = module->next;
    return module;
}

// The module of a link_map, added as a plain library if it is new. Safe in a signal handler,
// and calls no function that the program may have replaced. NULL when memory runs out.
const Module *modules_of_library(const void *map);

// The link_map of the runtime, unless that is part of the program.
const void *modules_own_library(void);

// The MPI wrappers are the profiler's code, though they lie in the user's files.
void modules_add_wrappers(uintptr_t begin, uintptr_t end);
bool modules_is_wrapper(uintptr_t pc);

// Adds the program, which may be plain.
void modules_start(void);

// Sets file->record, unless memory has run out.
void modules_load(ProfwrapModule *file);
