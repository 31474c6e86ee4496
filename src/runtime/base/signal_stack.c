// A thread's stack for signals. Without one, a stack overflow would lose the profile, and a sample
// could overflow a small stack. Ours stands in wherever the program has none, or one with no room
// for a sample on top of its own handler; sigaltstack reports what the program set itself.
#include "runtime/base/signal_stack.h"

#include "runtime/base/arena.h"
#include "runtime/base/interpose.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"

// The kernel alone puts up to 11 KB there for each signal.
enum { ENOUGH_ROOM = 32 << 10, STACK_SIZE = 96 << 10 };

__thread volatile SignalStack signal_stack;

static __thread char *room;
static __thread stack_t wanted; // the program's, while ours stands in for it

// Those of threads that have ended: unmapping would interrupt every processor that runs a thread.
static char *spare[16];

static char *take_room(void)
{
    for (size_t i = 0; i < sizeof spare / sizeof *spare; i++) {
        char *taken = __atomic_exchange_n(&spare[i], NULL, __ATOMIC_ACQUIRE);
        if (taken)
            return taken;
    }
    return pages_map(STACK_SIZE);
}

static void give_up_room(void)
{
    for (size_t i = 0; room && i < sizeof spare / sizeof *spare; i++)
        room = __atomic_exchange_n(&spare[i], room, __ATOMIC_ACQ_REL);
    if (room)
        pages_unmap(room, STACK_SIZE);
    room = NULL;
}

static void lend(void)
{
    stack_t current, ours = {.ss_sp = room, .ss_size = STACK_SIZE};
    if (!room || system_call(SYS_sigaltstack, NULL, &current) != 0)
        return;
    if (current.ss_size < ENOUGH_ROOM) {
        wanted = current;
        current = ours;
        system_call(SYS_sigaltstack, &ours, NULL);
    }
    signal_stack = (SignalStack){(uintptr_t)current.ss_sp, current.ss_size};
}

// The kernel refuses while a handler runs on it.
static void take_back(void)
{
    stack_t current;
    if (system_call(SYS_sigaltstack, NULL, &current) == 0 &&
        (current.ss_sp != room || system_call(SYS_sigaltstack, &wanted, NULL) == 0))
        give_up_room();
}

static void start_thread(Thread *thread)
{
    (void)thread;
    room = room ? room : take_room();
    lend();
}

static void end_thread(Thread *thread)
{
    (void)thread;
    take_back();
}

INTERPOSE_VITAL(int, sigaltstack, (const stack_t *given, stack_t *old))
{
    int result = REAL(sigaltstack)(given, old);
    if (result != 0 || !room)
        return result;
    if (old && old->ss_sp == room) {
        int in_use = wanted.ss_size ? old->ss_flags & SS_ONSTACK : 0;
        *old = wanted;
        old->ss_flags |= in_use;
    }
    if (given && process_is_recorded())
        lend();
    return result;
}

SOURCE(signal_stack, .thread_start = start_thread, .thread_end = end_thread,
       .step_aside = take_back);
