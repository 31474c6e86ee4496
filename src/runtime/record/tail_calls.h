// Telling a tail call from the next call by the same caller. Both find the same stack, so the jump
// instruction has to decide. Only the hooks for x86-64 announce tail calls.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Whether an exit hook that returns to `site` is followed by a jump, not by a return.
static inline bool tail_call_follows(uintptr_t site)
{
    return *(const uint8_t *)site != 0xc3;
}

// Whether `jump` can have led to the function whose entry hook returns to `site`.
// `is_itself`: that function is the one that jumped.
bool tail_call_reaches(const uint8_t *jump, uintptr_t site, bool is_itself);
