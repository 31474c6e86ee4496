#include "runtime/code/rooms.h"

#include "runtime/base/arena.h"
#include "runtime/base/old_libc.h"
#include "runtime/base/system_call.h"
#include "runtime/code/instructions.h"

#include <linux/futex.h>
#include <sys/mman.h>

// Where the room's switch, and its two operands and its call's, lie.
enum { SWITCH_AT = 5, COUNTERS_AT = 10, INDEX_AT = 19, HOOK_AT = 27 };
enum { ACTIVE = 0x4864, CACHE_LINE = 64 };

static const uint8_t dormant[ROOM_SIZE] = {0x48, 0x89, 0x4c, 0x24, 0xf0, 0xeb, 0x13, 0x8b, 0x0c,
                                           0x25, 0,    0,    0,    0,    0xe3, 0x0a, 0x48, 0xff,
                                           0x81, 0,    0,    0,    0,    0x0f, 0x1f, 0x84, 0xe8,
                                           0,    0,    0,    0,    0x48, 0x8b, 0x4c, 0x24, 0xf0};

// Adding 0 to a word atomically, in the kernel, fails only if the page is read-only.
static bool is_writable(uintptr_t page)
{
    uint32_t unused = 0;
    return system_call(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0L, 0L, page,
                       FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_LT, 0)) >= 0;
}

bool code_window_open(CodeWindow *window, const uint8_t *code, size_t size)
{
    uintptr_t first = (uintptr_t)code & -SMALLEST_PAGE;
    uintptr_t last = ((uintptr_t)code + size - 1) & -SMALLEST_PAGE;
    *window = (CodeWindow){first, last + SMALLEST_PAGE - first};
    if (is_writable(first) && is_writable(last))
        window->size = 0;
    return !window->size ||
           system_call(SYS_mprotect, first, window->size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

void code_window_close(const CodeWindow *window)
{
    if (window->size)
        system_call(SYS_mprotect, window->pages, window->size, PROT_READ | PROT_EXEC);
}

static bool is_variable(unsigned at)
{
    return at - SWITCH_AT < 2 || at - COUNTERS_AT < 4 || at - INDEX_AT < 4 || at - HOOK_AT < 4;
}

bool room_is_at(const uint8_t *code)
{
    for (unsigned at = 0; at < ROOM_SIZE; at++) {
        if (!is_variable(at) && code[at] != dormant[at])
            return false;
    }
    // A debugger's breakpoint may be there.
    return room_is_active(code) || code[SWITCH_AT] == dormant[SWITCH_AT];
}

uintptr_t room_function_called(const Module *module, uintptr_t return_address)
{
    if (!module->entry_hook || return_address < module->code_begin + CALL_SIZE)
        return 0;
    const uint8_t *code = call_target((const uint8_t *)return_address);
    uintptr_t called = (uintptr_t)code;
    bool is_inside = called >= module->code_begin && called + ROOM_SIZE + 4 <= module->code_end;
    return is_inside && room_is_at(skip_endbr64(code)) ? called : 0;
}

void room_write(uint8_t *code, const uint8_t *entry_hook)
{
    for (unsigned at = 0; at < ROOM_SIZE; at++)
        ((volatile uint8_t *)code)[at] = dormant[at];
    *(UnalignedInt32 *)(code + HOOK_AT) = entry_hook - (code + ROOM_HOOK_RETURN);
}

CodeChange room_activate(uint8_t *room, uint64_t *const *counters, uint32_t index)
{
    bool is_alone = __libc_single_threaded;
    // Another processor could fetch half of a store that spans two cache lines.
    if (!room_is_at(room) || (!is_alone && (uintptr_t)(room + SWITCH_AT + 1) % CACHE_LINE == 0))
        return CODE_UNKNOWN;
    CodeWindow window;
    if (!code_window_open(&window, room, ROOM_SIZE))
        return CODE_FORBIDDEN;
    *(volatile UnalignedInt32 *)(room + COUNTERS_AT) =
        (const char *)counters - (const char *)__builtin_thread_pointer();
    *(volatile UnalignedInt32 *)(room + INDEX_AT) = index * sizeof **counters;
    // Taking a right away interrupts the other processors, which drop what they have prefetched.
    if (!is_alone) {
        code_window_close(&window);
        if (!code_window_open(&window, room, ROOM_SIZE))
            return CODE_FORBIDDEN;
    }
    *(volatile UnalignedUint16 *)(room + SWITCH_AT) = ACTIVE;
    code_window_close(&window);
    return CODE_CHANGED;
}

CodeChange exit_call_remove(uint8_t *site, const uint8_t *exit_hook)
{
    if (call_target(site) != exit_hook)
        return CODE_UNKNOWN;
    CodeWindow window;
    if (!code_window_open(&window, site - CALL_SIZE, 1))
        return CODE_FORBIDDEN;
    // The flags that it sets are dead at a function's end.
    ((volatile uint8_t *)site)[-CALL_SIZE] = REMOVED_CALL;
    code_window_close(&window);
    return CODE_CHANGED;
}
