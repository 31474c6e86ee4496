// Reads from .eh_frame how to find a function's caller on x86-64: only the rules for the stack and
// frame pointers. libgcc's reader takes locks, and C programs do not load it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { DWARF_RBP = 6, DWARF_RSP = 7 };

typedef struct {
    // The CFA, the caller's stack pointer, is register + offset, or is stored at that address.
    unsigned cfa_register;
    int cfa_offset;
    bool cfa_is_stored;
    enum { FP_UNCHANGED, FP_SAVED_FROM_CFA, FP_SAVED_FROM_FP } fp_rule;
    int fp_offset;
} FrameRules;

// `table` is a loaded .eh_frame_hdr. False if it has no rules for `pc` that we understand.
bool frame_rules_find(const uint8_t *table, uintptr_t pc, uintptr_t *function, FrameRules *rules);
