// DWARF, read one compilation unit at a time and only when an address in that unit is asked for.
// A file without debug information, or with a damaged one, simply gives no answers.
#pragma once

#include <elfutils/libdw.h>

#include "binary/symbols.h"

typedef struct DebugInfo DebugInfo;

// `elf` must outlive the result.
DebugInfo *debug_info_new(Elf *elf);
void debug_info_free(DebugInfo *info);

// The entries of the compilation units, as an array of Dwarf_Die that `info` owns.
GArray *debug_info_units(DebugInfo *info);

// The entry of the unit, or of the function, that contains the address; else NULL.
Dwarf_Die *debug_info_unit(DebugInfo *info, uint64_t address);
Dwarf_Die *debug_info_function(DebugInfo *info, uint64_t address);

// The line of the instruction at an address.
SourcePlace debug_info_line(DebugInfo *info, uint64_t address);

// The line at which the function that starts at this address is defined.
SourcePlace debug_info_definition(DebugInfo *info, uint64_t start);

// Where a function, or the one that an inlined call is to, is declared.
SourcePlace debug_info_declaration(DebugInfo *info, Dwarf_Die *entry);

// An address in the code that the unit of `address` has for the function that `call` inlines, or 0.
uint64_t debug_info_out_of_line(DebugInfo *info, Dwarf_Die *call, uint64_t address);

// Where an inlined call (DW_TAG_inlined_subroutine) stands.
SourcePlace debug_info_call_site(DebugInfo *info, Dwarf_Die *call);

// What all inlined calls and copies of one function in a unit have in common.
void *debug_entry_origin(Dwarf_Die *entry);

// A function's linker name if that is recorded, else its bare name, else NULL.
const char *debug_entry_name(Dwarf_Die *function);

// DW_AT_producer of the unit in which a function was written, or NULL.
const char *debug_entry_producer(Dwarf_Die *entry);

// Whether a function or a unit was written in Fortran.
bool debug_entry_is_fortran(Dwarf_Die *entry);

// Calls `visit` for the entries below `parent` that have this tag. It looks into namespaces and
// modules, and with `in_functions` into the bodies of functions too.
typedef void DebugVisitor(Dwarf_Die *entry, void *data);
void debug_entry_walk(Dwarf_Die *parent, int tag, bool in_functions, DebugVisitor *visit,
                      void *data);
