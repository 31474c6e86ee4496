// A new thread is recorded from its start, whether or not it ever runs a function with hooks.
#include "runtime/base/arena.h"
#include "runtime/base/interpose.h"
#include "runtime/base/sanitizer.h"
#include "runtime/record/recorder.h"

#include <pthread.h>
#include <signal.h>
#include <threads.h>

// What a new thread is to run. malloc would not do: free gives each thread an arena of 64 MB.
typedef struct {
    void *function; // NULL while the record is unused
    void *argument;
} Task;

enum { TASKS_PER_PAGE = SMALLEST_PAGE / sizeof(Task) - 1 };

typedef struct TaskPage {
    struct TaskPage *next;
    Task tasks[TASKS_PER_PAGE];
} TaskPage;

static TaskPage first_page;

static TaskPage *next_page(TaskPage *page)
{
    TaskPage *next = __atomic_load_n(&page->next, __ATOMIC_ACQUIRE);
    TaskPage *fresh = next ? NULL : pages_map(sizeof *fresh);
    if (!fresh)
        return next;
    if (__atomic_compare_exchange_n(&page->next, &next, fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return fresh;
    pages_unmap(fresh, sizeof *fresh);
    return next;
}

// MPI's own helper threads stay out of the profile. A sanitizer must set a thread up before any of
// our code runs on it.
static bool records_new_thread(void)
{
    const Thread *thread = thread_current();
    return thread && thread->owner->callee.kind != NODE_MPI && !sanitizer_starts_threads();
}

// NULL if the thread is to start without us.
static Task *task_new(void *function, void *argument)
{
    if (!function || !records_new_thread())
        return NULL;
    for (TaskPage *page = &first_page; page; page = next_page(page)) {
        for (Task *task = page->tasks; task < page->tasks + TASKS_PER_PAGE; task++) {
            void *unused = NULL;
            if (__atomic_compare_exchange_n(&task->function, &unused, function, false,
                                            __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
                task->argument = argument;
                return task;
            }
        }
    }
    return NULL;
}

static Task task_take(Task *task)
{
    Task taken = *task;
    __atomic_store_n(&task->function, NULL, __ATOMIC_RELEASE);
    return taken;
}

// A handler's calls could not be counted meanwhile. libc has just set the mask itself, so no
// seccomp filter objects, and unlike our own system calls these still work after we step aside.
__attribute__((noinline)) static void start_undisturbed(void)
{
    sigset_t all, before;
    LIBC(sigfillset)(&all);
    LIBC(pthread_sigmask)(SIG_BLOCK, &all, &before);
    recorder_start_thread();
    LIBC(pthread_sigmask)(SIG_SETMASK, &before, NULL);
}

// The thread's function is reached by a tail call, so no frame of ours stays on its stack.
#define CREATES_THREAD(name, result_type, success, parameters, ...)                                \
    static result_type begin_##name(void *given)                                                   \
    {                                                                                              \
        Task task = task_take(given);                                                              \
        start_undisturbed();                                                                       \
        return ((result_type(*)(void *))task.function)(task.argument);                             \
    }                                                                                              \
    INTERPOSE(int, name, parameters)                                                               \
    {                                                                                              \
        Task *task = task_new(function, argument);                                                 \
        if (!task)                                                                                 \
            return REAL(name)(__VA_ARGS__, function, argument);                                    \
        int result = REAL(name)(__VA_ARGS__, begin_##name, task);                                  \
        if (result != (success))                                                                   \
            task_take(task);                                                                       \
        return result;                                                                             \
    }

CREATES_THREAD(pthread_create, void *, 0,
               (pthread_t * thread, const void *attributes, void *(*function)(void *),
                void *argument),
               thread, attributes)
CREATES_THREAD(thrd_create, int, thrd_success,
               (thrd_t * thread, int (*function)(void *), void *argument), thread)

// libgcc has a wrapper of this name for -fsplit-stack, which the linker must not go looking for.
#ifdef RUNTIME_STATIC
__asm__(".weak __wrap_pthread_create; .set __wrap_pthread_create, " STUB_NAME(pthread_create));
#endif
