// A loaded file's dynamic symbols and relocations, as the loader left them in memory. Names lie in
// the file's own strings, and last as long as it is loaded. Safe in a signal handler; each look-up
// reads a whole table.
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

// The symbol to which the file binds this slot of its GOT, or NULL if it is no such slot.
const char *dynamic_slot_name(const struct link_map *file, uintptr_t slot);

// The symbol of a slot that has been bound to this function, or NULL.
const char *dynamic_import_name(const struct link_map *file, uintptr_t function);

// The plainest name under which the file exports the function that holds `pc`, or NULL. `function`
// is its first address, by which an implementation that an ifunc has chosen is known.
const char *dynamic_export_name(const struct link_map *file, uintptr_t pc, uintptr_t function);

// The address of the current version of a symbol that the file defines, or 0.
uintptr_t dynamic_definition(const struct link_map *file, const char *name);
