#include "runtime/code/readable.h"

#include "runtime/base/arena.h"
#include "runtime/base/sanitizer.h"
#include "runtime/base/system_call.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/auxv.h>

// Trying a page maps it, so a stack with huge arrays is not followed all the way down.
enum { DEEPEST_KNOWN = 4 << 20 };

static uintptr_t page_of(uintptr_t address)
{
    return address & -(uintptr_t)SMALLEST_PAGE;
}

// The kernel compares the word, and has no waiters to move. No sandbox refuses futex.
bool page_is_readable(uintptr_t address)
{
    int saved_errno = errno;
    uintptr_t word = address & -sizeof(uint32_t);
    valgrind_change_silence(1);
    bool is_readable =
        address >= SMALLEST_PAGE &&
        (system_call(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0L, 0L, word, 0L) >= 0 ||
         errno == EAGAIN);
    valgrind_change_silence(-1);
    errno = saved_errno;
    return is_readable;
}

// The kernel leaves its random bytes above the first thread's frames, and glibc puts each other
// thread's descriptor above that thread's.
static uintptr_t stack_top(void)
{
    bool is_first = system_call(SYS_gettid) == system_call(SYS_getpid);
    return (is_first ? getauxval(AT_RANDOM) : (uintptr_t)pthread_self()) & -sizeof(uintptr_t);
}

void own_stack_extend(OwnStack *stack, uintptr_t sp)
{
    AddressRange *known = &stack->known;
    if (!known->end) {
        uintptr_t top = stack_top();
        known->begin = page_of(top);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        known->end = top;
    }
    if (known->end - sp > DEEPEST_KNOWN)
        return;
    for (uintptr_t low = known->begin; sp < low && !stack->has_found_bottom;) {
        low -= SMALLEST_PAGE;
        // Its last word, since valgrind objects to a look below the stack pointer.
        if (page_is_readable(low + SMALLEST_PAGE - 1))
            known->begin = low;
        else
            stack->has_found_bottom = true;
    }
}

bool stack_reader_try(StackReader *reader, uintptr_t address)
{
    if (range_holds(reader->tried, address, 1))
        return true;
    if (!page_is_readable(address))
        return false;
    if (page_of(address) != reader->tried.end)
        reader->tried.begin = page_of(address);
    reader->tried.end = page_of(address) + SMALLEST_PAGE;
    return true;
}
