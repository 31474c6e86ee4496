// The registers of a frame, and where each processor's kernel and ABI keep them.
#pragma once

#include "runtime/code/unwind_rules.h"

#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

typedef struct {
    uintptr_t pc, sp, fp, base;
} Registers;

#if defined __x86_64__

enum {
    // Whether a call leaves its return address in a register, not on the stack.
    HAS_LINK_REGISTER = false,
    // From the stack pointer in the signal trampoline to the interrupted code's ucontext_t.
    SIGNAL_CONTEXT_OFFSET = 0,
    // How many words beneath a return address may be the caller's frame pointer.
    FP_SLOTS = 6,
    REGISTER_PC = 16,
};

// Where a ucontext_t has the register with this DWARF number, up to REGISTER_PC.
static inline size_t register_offset(unsigned number)
{
    static const uint8_t indexes[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                                      REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                      REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    return offsetof(ucontext_t, uc_mcontext.gregs) + indexes[number] * sizeof(greg_t);
}

static inline __attribute__((always_inline)) void registers_capture(Registers *registers)
{
    __asm__ volatile("lea 0(%%rip), %%rax; mov %%rax, (%0); mov %%rsp, 8(%0)\n"
                     "mov %%rbp, 16(%0); mov %%rbx, 24(%0)"
                     :
                     : "r"(registers)
                     : "rax", "memory");
}

static inline uintptr_t without_signature(uintptr_t return_address)
{
    return return_address;
}

#elif defined __aarch64__

enum {
    HAS_LINK_REGISTER = true,
    SIGNAL_CONTEXT_OFFSET = sizeof(siginfo_t),
    FP_SLOTS = 1,
    REGISTER_PC = 32,
};

// The stack pointer and the program counter follow the 31 general registers.
static inline size_t register_offset(unsigned number)
{
    return offsetof(ucontext_t, uc_mcontext.regs) + number * sizeof(uintptr_t);
}

static inline __attribute__((always_inline)) void registers_capture(Registers *registers)
{
    __asm__ volatile("adr x16, .; mov x17, sp; stp x16, x17, [%0]; stp x29, x19, [%0, 16]"
                     :
                     : "r"(registers)
                     : "x16", "x17", "memory");
}

// xpaclri, which does nothing on a processor without pointer authentication.
static inline uintptr_t without_signature(uintptr_t return_address)
{
    register uintptr_t x30 __asm__("x30") = return_address;
    __asm__("hint 7" : "+r"(x30));
    return x30;
}

#else

#define REGISTERS_ARE_UNKNOWN

#endif
