#include "runtime/record/tail_calls.h"

#include "runtime/code/rooms.h"

#include <stddef.h>

// From a function's start to where its entry hook returns: endbr64, then a room or clang's no-ops.
enum { LONGEST_ENTRY = 4 + ROOM_SIZE };

enum { JMP_REL8 = 0xeb, JMP_REL32 = 0xe9, BND_PREFIX = 0xf2 };

static const uint8_t *skip_prefixes(const uint8_t *code)
{
    code = skip_endbr64(code);
    return code + (code[0] == BND_PREFIX);
}

// Where `jmp *slot(%rip)` goes, as in the PLT; NULL for any other instruction.
static const uint8_t *through_slot(const uint8_t *code)
{
    if (code[0] != 0xff || code[1] != 0x25)
        return NULL;
    return *(const uint8_t *const *)(code + 6 + *(const UnalignedInt32 *)(code + 2));
}

static const uint8_t *jump_target(const uint8_t *jump)
{
    if (jump[0] == JMP_REL8)
        return jump + 2 + (int8_t)jump[1];
    if (jump[0] != JMP_REL32)
        return through_slot(jump);
    const uint8_t *target = jump + 5 + *(const UnalignedInt32 *)(jump + 1);
    const uint8_t *beyond_plt = through_slot(skip_prefixes(target));
    return beyond_plt ? beyond_plt : target;
}

bool tail_call_reaches(const uint8_t *jump, uintptr_t site, bool is_itself)
{
    const uint8_t *target = jump_target(jump);
    // A jump through a register may go anywhere, but a loop that calls one function is likelier.
    return target ? site - (uintptr_t)target <= LONGEST_ENTRY : !is_itself;
}
