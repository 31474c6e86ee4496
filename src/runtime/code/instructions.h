// The few machine instructions that the runtime reads: calls, jumps, PLT stubs and the return from
// a signal handler, on x86-64 and aarch64. Nothing outside `code` is read.
#pragma once

#include "runtime/code/loaded_file.h"

// Where a call or jump leads. Both are 0 if it goes through a register.
typedef struct {
    uintptr_t target; // of a direct one
    uintptr_t slot;   // the word, usually in the GOT, that holds the target of an indirect one
} Branch;

// Whether a call ends at this address.
bool instruction_call_before(AddressRange code, uintptr_t return_address, Branch *call);

// On x86-64 a direct call is removed by this opcode in its first byte: `test $DISPLACEMENT, %eax`.
enum { REMOVED_CALL = 0xa9 };

// Whether such a removed call of `function` ends at this address.
bool instruction_removed_call_before(AddressRange code, uintptr_t return_address,
                                     uintptr_t function);

// Whether a jump that could leave its function starts here. On x86-64, where instructions differ in
// length, the middle of another one may pass for it.
bool instruction_jump_at(AddressRange code, uintptr_t address, Branch *jump);

// The GOT slot through which the PLT stub at this address jumps, or 0 if it is no stub.
uintptr_t instruction_stub_slot(AddressRange code, uintptr_t address);

// Whether `pc` is in the trampoline that calls rt_sigreturn, or is its address less one.
bool instruction_is_signal_return(AddressRange code, uintptr_t pc);
