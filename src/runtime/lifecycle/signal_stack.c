#include "runtime/lifecycle/signal_stack.h"

#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/system_call.h"
#include "runtime/record/thread.h"

// The kernel alone puts up to 11 KB there for each signal.
enum { ENOUGH_ROOM = 32 << 10 };

void signal_stack_lend(SignalStack *stack)
{
    stack_t current, ours = {.ss_sp = stack->room, .ss_size = sizeof stack->room};
    if (system_call(SYS_sigaltstack, NULL, &current) == 0 && current.ss_size < ENOUGH_ROOM) {
        stack->wanted = current;
        system_call(SYS_sigaltstack, &ours, NULL);
    }
}

void signal_stack_take_back(const SignalStack *stack)
{
    stack_t current;
    if (system_call(SYS_sigaltstack, NULL, &current) == 0 && current.ss_sp == stack->room)
        system_call(SYS_sigaltstack, &stack->wanted, NULL);
}

INTERPOSE(int, sigaltstack, (const stack_t *given, stack_t *old))
{
    int result = REAL(sigaltstack)(given, old);
    if (result != 0 || !HOOK_STATE.thread)
        return result;
    SignalStack *stack = &HOOK_STATE.thread->memory->signal_stack;
    if (old && old->ss_sp == stack->room) {
        int in_use = stack->wanted.ss_size ? old->ss_flags & SS_ONSTACK : 0;
        *old = stack->wanted;
        old->ss_flags |= in_use;
    }
    if (given && process_is_recorded())
        signal_stack_lend(stack);
    return result;
}
