// Reads from .eh_frame how to find a function's caller. libgcc's reader takes locks, and C programs
// do not load it. Only the registers from which a caller's CFA is computed in practice are
// followed. Damaged tables give wrong rules or none, but nothing outside the file's segments is
// read.
#pragma once

#include "runtime/code/loaded_file.h"

// DWARF's numbers. The base register is the second one that hand-written code, such as the loader's
// lazy binding, uses as a frame pointer.
#ifdef __aarch64__
enum { REGISTER_BASE = 19, REGISTER_FP = 29, REGISTER_RETURN = 30, REGISTER_SP = 31 };
#else
enum { REGISTER_BASE = 3, REGISTER_FP = 6, REGISTER_SP = 7, REGISTER_RETURN = 16 };
#endif
enum { NO_REGISTER = 255 };

// What a function may have saved for its caller.
typedef enum { SAVED_RETURN, SAVED_FP, SAVED_BASE, SAVED_COUNT } SavedRegister;

typedef enum {
    PLACE_UNCHANGED,
    PLACE_FROM_CFA, // in memory, at the CFA + offset
    PLACE_FROM_FP,  // in memory, at the frame pointer + offset
    PLACE_REGISTER, // in the register whose number is the offset
    PLACE_NOWHERE,  // for the return address, this marks the outermost frame
    PLACE_UNKNOWN,
} SavedPlace;

typedef struct {
    // The CFA, the caller's stack pointer, is register + offset. If it is stored, as where the
    // stack is realigned, it is the word at that address + addend.
    int32_t cfa_offset;
    int32_t offsets[SAVED_COUNT];
    uint8_t places[SAVED_COUNT]; // SavedPlace
    uint8_t cfa_register;        // NO_REGISTER if the rules are not understood
    bool cfa_is_stored;
    int8_t cfa_addend;
} __attribute__((packed, aligned(2))) UnwindRules;

// The extent of the function that holds `pc`, empty if the file has no entry for it. Sets `rules`
// to those in force at `pc`, unless it is NULL.
AddressRange unwind_rules_find(const LoadedFile *file, uintptr_t pc, UnwindRules *rules);
