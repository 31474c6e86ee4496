// The assembly that we add to a compiler's output, whichever compiler it is.
#pragma once

#include "loops/graph/unit.h"

// Appends a section that is not loaded, and holds these bytes.
void assembly_add_section(GString *assembly, const char *name, const char *flags, GBytes *bytes);

// As unit_pack, but a failure ends the process. Empty notes give NULL.
GBytes *pack_unit_or_exit(GBytes *notes, uint32_t flags, Language language);

// Appends weak functions that only return, so that a link without our runtime works. `names` ends
// in NULL.
void assembly_add_stubs(GString *assembly, const char *const *names);

// The operands of one count on x86-64; format/counts_format.h tells how it works.
typedef struct {
    const char *scratch; // a register that it may change
    const char *record;  // what follows a displacement to make an address in the CounterRecord
    const char *own;     // the counter in the thread's copy, whose address is in `scratch`
    const char *shared;  // the counter after the record
} CountOperands;

// Appends its instructions as one line without an end.
void assembly_add_count(GString *assembly, CountOperands operands);
