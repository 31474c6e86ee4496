// The machine code with which a function starts on x86-64: its room. compiler/add_rooms.c writes
// it for GCC, and sleds.h for clang.
//
//         mov   %rcx, -16(%rsp)
//         mov   %fs:COUNTERS, %rcx      a dormant room has `jmp 1f` in its first two bytes
//         jrcxz 1f
//         incq  8*INDEX(%rcx)
//         .byte 0x0f, 0x1f, 0x84        turns the call into the rest of an 8-byte no-op
//     1:  call  the entry hook
//         mov   -16(%rsp), %rcx
//
// So a dormant room always calls the hook, and an active one only while the thread has no
// counters. Either keeps every register and leaves the stack pointer alone, so the function's
// unwind rules hold throughout. One store of two bytes changes one into the other, while any
// number of threads run in it.
#pragma once

#include "runtime/base/unaligned.h"
#include "runtime/code/modules.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ROOM_SIZE = 36, ROOM_HOOK_RETURN = 31, CALL_SIZE = 5, CALL_REL32 = 0xe8 };

typedef enum { CODE_CHANGED, CODE_UNKNOWN, CODE_FORBIDDEN } CodeChange;

// Where the direct call that returns to this address goes. For any other instruction it is NULL,
// or an arbitrary address.
static inline const uint8_t *call_target(const uint8_t *return_address)
{
    const uint8_t *call = return_address - CALL_SIZE;
    return *call == CALL_REL32 ? return_address + *(const UnalignedInt32 *)(call + 1) : NULL;
}

static inline uint8_t *skip_endbr64(const uint8_t *code)
{
    bool is_endbr64 = code[0] == 0xf3 && code[1] == 0x0f && code[2] == 0x1e && code[3] == 0xfa;
    return (uint8_t *)code + (is_endbr64 ? 4 : 0);
}

// Whether a function that has a room counts in it.
static inline bool room_is_active(const uint8_t *room)
{
    return room[5] == 0x64;
}

// Whether this is the start of a room, in either state.
bool room_is_at(const uint8_t *code);

// The function with a room that a direct call in this module has called, or 0.
uintptr_t room_function_called(const Module *module, uintptr_t return_address);

// Puts a dormant room into code that is writable and does not run yet.
void room_write(uint8_t *code, const uint8_t *entry_hook);

// `counters` is the calling thread's instance of a variable in static thread-local storage.
CodeChange room_activate(uint8_t *room, uint64_t *const *counters, uint32_t index);

// Turns the call of `exit_hook` that returns to `site` into an instruction with no effect.
CodeChange exit_call_remove(uint8_t *site, const uint8_t *exit_hook);

// Code is writable from the one to the other. A program that has made it so itself keeps that.
typedef struct {
    uintptr_t pages;
    size_t size; // 0 if there is nothing to undo
} CodeWindow;
bool code_window_open(CodeWindow *window, const uint8_t *code, size_t size);
void code_window_close(const CodeWindow *window);
