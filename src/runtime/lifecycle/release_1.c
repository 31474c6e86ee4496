// What the hooks of release 0.1 refer to. A file that carries them runs unharmed, records none of
// its calls, and says so once.
#include "format/callee.h"
#include "runtime/base/messages.h"

#include <errno.h>
#include <stddef.h>

#ifndef RUNTIME_STATIC

// The hooks read the top frame's second word, which must match no position on the stack. Without a
// limit, they call the functions below.
static const uintptr_t idle_frame[] = {0, UINTPTR_MAX - 3};
PROFWRAP_EXPORT __thread struct {
    const uintptr_t *top, *limit;
} profwrap_hook_state_1 = {idle_frame, NULL};

// An ifunc resolver runs before the loader has filled in thread-local variables.
__attribute__((used)) static void ignore_call(void)
{
    profwrap_hook_state_1.top = idle_frame;
}

PROFWRAP_EXPORT void profwrap_enter(void) __attribute__((alias("ignore_call")));
PROFWRAP_EXPORT void profwrap_leave(void) __attribute__((alias("ignore_call")));
PROFWRAP_EXPORT void profwrap_resume(void) __attribute__((alias("ignore_call")));
PROFWRAP_EXPORT void profwrap_module_unload(void) __attribute__((alias("ignore_call")));

PROFWRAP_EXPORT void profwrap_module_load(void);

void profwrap_module_load(void)
{
    static bool has_said;
    int saved_errno = errno;
    if (!__atomic_exchange_n(&has_said, true, __ATOMIC_RELAXED)) {
        messages_start();
        message_say(false, "this program was instrumented by release 0.1, and needs rebuilding "
                           "to record its calls: run prof-wrap make again");
    }
    errno = saved_errno;
}

#endif
