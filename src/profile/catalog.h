// Gives modules and functions one identity across the files of a run. Once the run is merged, a
// search for something new gives NULL.
#pragma once

#include "binary/symbols.h"
#include "profile/file.h"
#include "profile/profile.h"

// A file, with its module numbers translated.
typedef struct {
    Profile *profile;
    StoredFile *file;
    const Module **modules;
} MappedFile;

// What a call enters: one piece of a function's code, or something that has only a name.
typedef struct {
    Function *function;
    const Symbol *symbol; // may be NULL
    bool may_continue;    // see symbol_may_continue()
} Callee;

// What tells callees apart, also the clones of one function.
static inline const void *callee_code(Callee callee)
{
    return callee.symbol ? (const void *)callee.symbol : callee.function;
}

// An instruction of the user's.
typedef struct {
    const Module *module;
    uint64_t address;
    const Symbol *symbol; // may be NULL
    Function **inlined;   // see catalog_inlined_at()
} Instruction;

void catalog_init(Profile *profile);
void catalog_clear(Profile *profile);

MappedFile *catalog_open_file(Profile *profile, const char *path, GError **error);
void catalog_close_file(MappedFile *mapped);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MappedFile, catalog_close_file)

// The function, wrapped call or region of a path node.
Callee catalog_node(const MappedFile *mapped, const ProfileNode *node);

// The function of a frame that has no node. A stub of the linker's has none.
Callee catalog_frame(const MappedFile *mapped, const ProfileStack *frame);

// Notes which library serves a wrapped call.
void catalog_set_library(const MappedFile *mapped, Function *function, uint32_t module);

// A row that stands for no code, such as "(page faults)".
Function *catalog_row(Profile *profile, FunctionKind kind, const char *name);

// NULL if the address is unknown or its module has no symbols.
Instruction *catalog_instruction(const MappedFile *mapped, uint32_t module, uint64_t address);

// Whether the instruction is part of this function's own code.
bool instruction_is_in(const Instruction *instruction, const Function *function);

// The user's functions that were inlined there, the outermost first, and then NULL.
Function *const *catalog_inlined_at(Profile *profile, Instruction *instruction);

// Whether this is a library's function without a name: all of that library that has none.
bool function_is_whole_library(const Function *function);

// Whether this is an entry into OpenMP's library in which a thread does little but wait.
bool function_waits_for_openmp(const Function *function);
