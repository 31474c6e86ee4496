#include "runtime/code/instructions.h"

#include "runtime/base/unaligned.h"

#if defined __x86_64__

enum {
    CALL_RELATIVE = 0xe8,
    JUMP_RELATIVE = 0xe9,
    JUMP_SHORT = 0xeb,
    INDIRECT = 0xff, // the next byte, ModRM, says whether it is a call or a jump
    CALL_BY_SLOT = 0x15,
    JUMP_BY_SLOT = 0x25,
    LONGEST_INDIRECT_CALL = 7,
};

// The length of `bytes` if the code at the address starts with them, or else 0.
static unsigned match(AddressRange code, uintptr_t address, const char *bytes, unsigned length)
{
    if (!range_holds(code, address, length))
        return 0;
    for (unsigned i = 0; i < length; i++)
        if (((const char *)address)[i] != bytes[i])
            return 0;
    return length;
}
#define MATCH(code, address, bytes) match(code, address, bytes, sizeof(bytes) - 1)

// The address named by the displacement with which an instruction ends.
static uintptr_t relative_to(uintptr_t end)
{
    return end + *(const UnalignedInt32 *)(end - 4);
}

static bool is_indirect_call(const uint8_t *start, unsigned length)
{
    unsigned mode = start[1] >> 6, base = start[1] & 7;
    if (start[0] != INDIRECT || (start[1] >> 3 & 7) != 2)
        return false;
    bool has_index = mode != 3 && base == 4;
    if (has_index && length > 2)
        base = start[2] & 7;
    unsigned displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
    return length == 2 + has_index + displacement;
}

bool instruction_call_before(AddressRange code, uintptr_t return_address, Branch *call)
{
    const uint8_t *end = (const uint8_t *)return_address;
    *call = (Branch){0};
    if (range_holds(code, return_address - 5, 5) && end[-5] == CALL_RELATIVE &&
        range_holds(code, relative_to(return_address), 1)) {
        call->target = relative_to(return_address);
        return true;
    }
    if (range_holds(code, return_address - 6, 6) && end[-6] == INDIRECT &&
        end[-5] == CALL_BY_SLOT) {
        call->slot = relative_to(return_address);
        return true;
    }
    for (unsigned length = 2; length <= LONGEST_INDIRECT_CALL; length++)
        if (range_holds(code, return_address - length, length) &&
            is_indirect_call(end - length, length))
            return true;
    // A call that was patched to lead out of its segment.
    return range_holds(code, return_address - 5, 5) && end[-5] == CALL_RELATIVE;
}

bool instruction_removed_call_before(AddressRange code, uintptr_t return_address,
                                     uintptr_t function)
{
    return range_holds(code, return_address - 5, 5) &&
           ((const uint8_t *)return_address)[-5] == REMOVED_CALL &&
           relative_to(return_address) == function;
}

bool instruction_jump_at(AddressRange code, uintptr_t address, Branch *jump)
{
    const uint8_t *start = (const uint8_t *)address;
    *jump = (Branch){0};
    if (range_holds(code, address, 2) && start[0] == JUMP_SHORT)
        jump->target = address + 2 + (int8_t)start[1];
    else if (range_holds(code, address, 5) && start[0] == JUMP_RELATIVE)
        jump->target = relative_to(address + 5);
    else if (!range_holds(code, address, 6))
        return false;
    else if (start[0] == 0x0f && (start[1] & 0xf0) == 0x80) // conditional
        jump->target = relative_to(address + 6);
    else if (start[0] == INDIRECT && start[1] == JUMP_BY_SLOT)
        jump->slot = relative_to(address + 6);
    return jump->target || jump->slot;
}

uintptr_t instruction_stub_slot(AddressRange code, uintptr_t address)
{
    address += MATCH(code, address, "\xf3\x0f\x1e\xfa"); // endbr64
    address += MATCH(code, address, "\x41\xbb") ? 6 : 0; // mold's mov $index, %r11d
    address += MATCH(code, address, "\xf2");             // bnd
    Branch jump;
    return instruction_jump_at(code, address, &jump) ? jump.slot : 0;
}

bool instruction_is_signal_return(AddressRange code, uintptr_t pc)
{
#define TRAMPOLINE "\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05" // mov $15, %rax; syscall
    return MATCH(code, pc + 1, TRAMPOLINE) || MATCH(code, pc, TRAMPOLINE) ||
           MATCH(code, pc - 7, TRAMPOLINE);
}

#elif defined __aarch64__

// 0, which is no instruction, outside the code.
static uint32_t word_at(AddressRange code, uintptr_t address)
{
    return address % 4 == 0 && range_holds(code, address, 4) ? *(const uint32_t *)address : 0;
}

static int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

bool instruction_call_before(AddressRange code, uintptr_t return_address, Branch *call)
{
    uint32_t word = word_at(code, return_address - 4);
    *call = (Branch){0};
    if ((word & 0xfc000000) == 0x94000000) // bl
        call->target = return_address - 4 + sign_extend(word, 26) * 4;
    return call->target || (word & 0xfefff000) == 0xd63f0000; // blr, also with authentication
}

bool instruction_jump_at(AddressRange code, uintptr_t address, Branch *jump)
{
    uint32_t word = word_at(code, address);
    *jump = (Branch){0};
    if ((word & 0xfc000000) == 0x14000000) // b
        jump->target = address + sign_extend(word, 26) * 4;
    return jump->target;
}

uintptr_t instruction_stub_slot(AddressRange code, uintptr_t address)
{
    address += word_at(code, address) == 0xd503245f ? 4 : 0; // bti c
    uint32_t page = word_at(code, address), load = word_at(code, address + 4);
    // adrp x16, page; ldr x17, [x16, #offset]
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
        return 0;
    int64_t pages = sign_extend((page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3), 21);
    return (address & ~(uintptr_t)0xfff) + pages * 0x1000 + (uintptr_t)(load >> 10 & 0xfff) * 8;
}

static bool is_trampoline(AddressRange code, uintptr_t address)
{
    // mov x8, #139; svc #0
    return word_at(code, address) == 0xd2801168 && word_at(code, address + 4) == 0xd4000001;
}

bool instruction_is_signal_return(AddressRange code, uintptr_t pc)
{
    return is_trampoline(code, pc + 1) || is_trampoline(code, pc) || is_trampoline(code, pc - 4);
}

#else

#pragma GCC diagnostic ignored "-Wunused-parameter"

bool instruction_call_before(AddressRange code, uintptr_t return_address, Branch *call)
{
    return false;
}

bool instruction_jump_at(AddressRange code, uintptr_t address, Branch *jump)
{
    return false;
}

uintptr_t instruction_stub_slot(AddressRange code, uintptr_t address)
{
    return 0;
}

bool instruction_is_signal_return(AddressRange code, uintptr_t pc)
{
    return false;
}

#endif

#ifndef __x86_64__
bool instruction_removed_call_before(AddressRange code, uintptr_t return_address,
                                     uintptr_t function)
{
    (void)code, (void)return_address, (void)function;
    return false;
}
#endif
