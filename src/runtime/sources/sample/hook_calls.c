#include "runtime/sources/sample/hook_calls.h"

#include "runtime/base/arena.h"
#include "runtime/base/system_call.h"
#include "runtime/base/unaligned.h"
#include "runtime/code/unwind.h"
#include "runtime/record/tail_calls.h"

#include <sys/mman.h>

enum { TEST_EAX = 0xa9, CALL_INDIRECT = 0xff, RIP_SLOT = 0x15, TEST_SLOT = 0x85 };

static SwitchResult write_code(uint8_t *code, uint8_t byte)
{
    uintptr_t page = (uintptr_t)code / SMALLEST_PAGE * SMALLEST_PAGE;
    if (system_call(SYS_mprotect, page, SMALLEST_PAGE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return SWITCH_FORBIDDEN;
    *(volatile uint8_t *)code = byte;
    system_call(SYS_mprotect, page, SMALLEST_PAGE, PROT_READ | PROT_EXEC);
    return SWITCHED_OFF;
}

SwitchResult hook_call_switch_off(const Module *module, uintptr_t site)
{
    if (modules_find(site) != module)
        return SWITCH_UNKNOWN_CODE;
    if (*(const UnalignedUint16 *)(site - 2) == POP_STATIC_CHAIN)
        site -= 2;
    uint8_t *code = (uint8_t *)site;
    uintptr_t target = tail_call_first_callee(site);
    if (target >= module->hooks_begin && target < module->hooks_end)
        return write_code(code - 5, TEST_EAX);
    // Where the linker left the call going through the GOT.
    bool is_entry = site - walk_function_at(site) <= LONGEST_ENTRY;
    if (is_entry && code[-6] == CALL_INDIRECT && code[-5] == RIP_SLOT)
        return write_code(code - 6, TEST_SLOT);
    return SWITCH_UNKNOWN_CODE;
}
