#include "runtime/record/thread.h"

#include "runtime/base/clock.h"
#include "runtime/base/source.h"
#include "runtime/base/system_call.h"
#include "runtime/record/counter_readings.h"
#include "runtime/record/frames.h"
#include "runtime/sources/sample/sampler.h"

#include <limits.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

// Later threads add to the trees of ended ones, so memory does not grow with their number.
enum { MOST_SEPARATE_THREADS = 1024 };

enum { FEWEST_FRAMES = 1 << 12, MOST_FRAMES = 1 << 19 };

Frame thread_idle_frame = {.position = POSITION_BARRIER};
__thread HookState HOOK_STATE = {.top = &thread_idle_frame};

// Both lists only grow, so they need no lock.
static Thread *all_threads;
static ThreadMemory *all_memory;
static uint32_t thread_count;

static pthread_key_t end_key;
static bool has_end_key;

// `has_restarted`: an ended thread has run more of the program, and is recorded for good.
static bool has_main_ended, has_restarted;
static __thread bool has_ended_here;

Thread *threads_first(void)
{
    return __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);
}

// Under a limit on memory, even pages that are never touched are taken from the program. Then the
// first thread reserves a hundredth of the limit at most, and each other one much less.
static size_t affordable_frames(void)
{
    struct rlimit space = {RLIM_INFINITY, 0}, data = space;
    system_call(SYS_prlimit64, 0, RLIMIT_AS, NULL, &space);
    system_call(SYS_prlimit64, 0, RLIMIT_DATA, NULL, &data);
    rlim_t limit = space.rlim_cur < data.rlim_cur ? space.rlim_cur : data.rlim_cur;
    size_t count = limit / (all_memory ? 4000 : 100) / sizeof(Frame);
    return count < FEWEST_FRAMES ? FEWEST_FRAMES : count < MOST_FRAMES ? count : MOST_FRAMES;
}

static ThreadMemory *borrow_memory(void)
{
    ThreadMemory *memory = __atomic_load_n(&all_memory, __ATOMIC_ACQUIRE);
    for (; memory; memory = memory->next) {
        if (!__atomic_exchange_n(&memory->in_use, true, __ATOMIC_ACQUIRE))
            return memory;
    }
    size_t frame_count = affordable_frames();
    memory = pages_map(sizeof *memory + frame_count * sizeof *memory->frames);
    if (!memory)
        return NULL;
    memory->frame_count = frame_count;
    memory->in_use = true;
    while (!__atomic_compare_exchange_n(&all_memory, &memory->next, memory, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        ;
    return memory;
}

static Thread *new_thread(void)
{
    Arena arena = {0};
    Thread *thread = arena_allocate(&arena, sizeof *thread);
    if (!thread)
        return NULL;
    thread->tree.arena = arena;
    tree_init(&thread->tree);
    thread->owner = &thread->tree.root;
    thread->last_tick = clock_ticks();
    thread->number = __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED);
    thread->threads = 1;
    Thread **link = &all_threads, *taken = NULL;
    while (!__atomic_compare_exchange_n(link, &taken, thread, false, __ATOMIC_RELEASE,
                                        __ATOMIC_ACQUIRE)) {
        link = &taken->next;
        taken = NULL;
    }
    return thread;
}

static Thread *reuse_or_new_thread(void)
{
    if (__atomic_load_n(&thread_count, __ATOMIC_RELAXED) >= MOST_SEPARATE_THREADS) {
        for (Thread *thread = threads_first(); thread; thread = thread->next) {
            if (__atomic_exchange_n(&thread->has_ended, false, __ATOMIC_ACQUIRE)) {
                thread->last_tick = clock_ticks();
                thread->threads++;
                return thread;
            }
        }
    }
    return new_thread();
}

static void end_thread(void *rounds)
{
    // The program's own key destructors are still recorded, since ours waits for the last round.
    if ((uintptr_t)rounds < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(end_key, (char *)rounds + 1);
        return;
    }
    Thread *thread = HOOK_STATE.thread;
    if (!thread)
        return;
    SOURCES_CALL_IN_REVERSE(thread_end, thread);
    sampler_stop_thread(thread);
    HOOK_STATE.life = THREAD_IGNORED;
    HOOK_STATE.limit = NULL;
    HOOK_STATE.thread = NULL;
    frames_pop_to(thread, thread->frames);
    frames_change_owner(thread, &thread->tree.root);
    HOOK_STATE.top = &thread_idle_frame;
    counter_readings_stop(thread);
    ThreadMemory *memory = thread->memory;
    __atomic_store_n(&thread->has_ended, true, __ATOMIC_RELEASE);
    __atomic_store_n(&memory->in_use, false, __ATOMIC_RELEASE);
    has_ended_here = true;
    // After pthread_exit in main, the last thread to end runs the exit handlers and destructors.
    if (system_call(SYS_gettid) == system_call(SYS_getpid))
        has_main_ended = true;
    if (has_main_ended && !__atomic_load_n(&has_restarted, __ATOMIC_RELAXED))
        HOOK_STATE.life = THREAD_UNSEEN;
}

// glibc puts a thread's descriptor at the top of its stack; the kernel puts the program's name
// at the top of the first one.
static uintptr_t find_stack_top(void)
{
    uintptr_t self = (uintptr_t)pthread_self(), here = (uintptr_t)PROFWRAP_HERE;
    bool is_first = system_call(SYS_gettid) == system_call(SYS_getpid);
    return is_first || self < here ? getauxval(AT_EXECFN) : self;
}

static void begin_recording(Thread *thread)
{
    counter_readings_start(thread);
    thread->last_tick = clock_ticks();
    HOOK_STATE.thread = thread;
    HOOK_STATE.life = THREAD_RECORDING;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    HOOK_STATE.limit = thread->limit;
    SOURCES_CALL(thread_start, thread);
    sampler_start_thread(thread);
}

void thread_start(void)
{
    if (has_ended_here)
        __atomic_store_n(&has_restarted, true, __ATOMIC_RELAXED);
    HOOK_STATE.life = THREAD_STARTING;
    ThreadMemory *memory = borrow_memory();
    Thread *thread = memory ? reuse_or_new_thread() : NULL;
    if (!thread) {
        HOOK_STATE.life = THREAD_IGNORED;
        return;
    }
    // The first thread starts before any other is recorded.
    if (!has_end_key)
        has_end_key = pthread_key_create(&end_key, end_thread) == 0;
    if (has_end_key)
        pthread_setspecific(end_key, (void *)1);
    thread->memory = memory;
    thread->frames = memory->frames;
    thread->limit = memory->frames + memory->frame_count - 2;
    thread->frames[0] = (Frame){.slot = &thread->tree.root_slot, .position = POSITION_BARRIER};
    thread->stack_top = find_stack_top();
    HOOK_STATE.top = thread->frames;
    begin_recording(thread);
}

static void move_frames(const Thread *from, Thread *thread)
{
    for (Frame *frame = thread->frames; frame <= HOOK_STATE.top; frame++) {
        const Node *edge = tree_copy_path(&thread->tree, frame_edge(from, frame));
        frame->slot = edge->slot;
        if (frame_is_timed(frame)) {
            frame->timed.outer_owner = thread->owner;
            frame->timed.start = thread->last_tick;
            thread->owner = edge->target;
        }
    }
}

void thread_restart_after_fork(void)
{
    const Thread *parent = HOOK_STATE.thread;
    all_threads = NULL;
    thread_count = 0;
    if (!parent)
        return;
    HOOK_STATE.life = THREAD_IGNORED;
    HOOK_STATE.limit = NULL;
    HOOK_STATE.thread = NULL;
    Thread *thread = new_thread();
    if (!thread)
        return;
    thread->memory = parent->memory;
    thread->frames = parent->frames;
    thread->limit = parent->limit;
    thread->barrier = parent->barrier;
    thread->stack_top = parent->stack_top;
    move_frames(parent, thread);
    begin_recording(thread);
}
