#include "runtime/record/thread_life.h"

#include "runtime/base/source.h"
#include "runtime/record/counters.h"
#include "runtime/record/frames.h"
#include "runtime/record/merge.h"

#include <limits.h>
#include <pthread.h>
#include <sys/auxv.h>

// Later threads add to the trees of ended ones, so memory does not grow with their number.
enum { MOST_SEPARATE_THREADS = 1024, FIRST_FRAMES = 256 };

static ThreadMemory *all_memory;
static uint32_t thread_count;

static pthread_key_t end_key;
static bool has_end_key;

// `has_restarted`: an ended thread has run more of the program, and is recorded for good.
static bool has_main_ended, has_restarted;
static __thread bool has_ended_here;

static ThreadMemory *borrow_memory(void)
{
    ThreadMemory *memory = __atomic_load_n(&all_memory, __ATOMIC_ACQUIRE);
    for (; memory; memory = memory->next) {
        if (!memory->in_use && !__atomic_exchange_n(&memory->in_use, true, __ATOMIC_ACQUIRE))
            return memory;
    }
    memory = pages_map(sizeof *memory);
    if (!memory || !(memory->frames = pages_map(FIRST_FRAMES * sizeof(Frame))))
        return NULL;
    memory->frame_capacity = FIRST_FRAMES;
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
    if (!thread || !tree_init(&thread->tree, &arena))
        return NULL;
    thread->arena = arena;
    thread->owner = thread->path = &thread->tree.root;
    thread->last_tick = clock_ticks();
    thread->usage.moment = clock_now();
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
    Thread *thread = hook_state.thread;
    if (!thread || process.has_stepped_aside)
        return;
    hook_state.life = THREAD_IGNORED;
    hook_state.thread = NULL;
    frames_pop_to(thread, thread->frames);
    usage_charge(thread);
    frames_change_owner(thread, &thread->tree.root);
    SOURCES_CALL_IN_REVERSE(thread_end, thread);
    counters_end_thread(thread);
    thread_read_name(thread, thread->name);
    ThreadMemory *memory = thread->memory;
    vectors_spare_area = NULL;
    __atomic_store_n(&thread->has_ended, true, __ATOMIC_RELEASE);
    __atomic_store_n(&memory->in_use, false, __ATOMIC_RELEASE);
    has_ended_here = true;
    // After pthread_exit in main, the last thread to end runs the exit handlers and destructors.
    if (system_call(SYS_gettid) == process.pid)
        has_main_ended = true;
    if (has_main_ended && !__atomic_load_n(&has_restarted, __ATOMIC_RELAXED))
        hook_state.life = THREAD_UNSEEN;
}

// glibc puts a thread's descriptor at the top of its stack; the kernel puts the program's name
// at the top of the first one.
static uintptr_t find_stack_top(void)
{
    uintptr_t self = (uintptr_t)pthread_self(), here = (uintptr_t)PROFWRAP_HERE;
    bool is_first = system_call(SYS_gettid) == process.pid;
    return is_first || self < here ? getauxval(AT_EXECFN) : self;
}

static void take_memory(Thread *thread, ThreadMemory *memory, size_t top)
{
    thread->memory = memory;
    thread->frames = memory->frames;
    thread->limit = memory->frames + memory->frame_capacity - 1;
    thread->top = memory->frames + top;
}

static void begin_recording(Thread *thread)
{
    thread->tid = system_call(SYS_gettid);
    thread->counters_used = &hook_state.counters;
    thread->busy_at = 0;
    usage_restart(thread);
    frames_settle(thread);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    hook_state.thread = thread;
    hook_state.life = THREAD_RECORDING;
    frames_claim((uintptr_t)PROFWRAP_HERE);
    SOURCES_CALL(thread_start, thread);
    frames_forget_deferred(thread);
    frames_release(thread);
}

void thread_start(void)
{
    if (has_ended_here)
        __atomic_store_n(&has_restarted, true, __ATOMIC_RELAXED);
    hook_state.life = THREAD_STARTING;
    ThreadMemory *memory = process.has_stepped_aside ? NULL : borrow_memory();
    Thread *thread = memory ? reuse_or_new_thread() : NULL;
    if (!thread) {
        hook_state.life = THREAD_IGNORED;
        return;
    }
    // The first thread starts before any other is recorded.
    if (!has_end_key)
        has_end_key = pthread_key_create(&end_key, end_thread) == 0;
    if (has_end_key)
        pthread_setspecific(end_key, (void *)1);
    take_memory(thread, memory, 0);
    if (memory->stack_work) {
        memory->stack_work->cache.stack = (OwnStack){0};
        memory->stack_work->cache.outermost_sp = 0;
    }
    thread->top->node = &thread->tree.root;
    thread->top->state = FRAME_BARRIER;
    thread->stack_top = find_stack_top();
    vectors_spare_area = &memory->vectors;
    begin_recording(thread);
}

static void move_frames(Thread *thread)
{
    for (Frame *frame = thread->frames; frame <= thread->top; frame++) {
        frame->node = tree_copy_node(&thread->tree, &thread->arena, frame->node);
        Node *entry = frames_note_entry(frame->node);
        if (frame->state == FRAME_TIMED) {
            frame->timed.outer_owner = thread->owner;
            frame->timed.start = thread->last_tick;
            thread->owner = entry;
        }
    }
}

void thread_restart_after_fork(void)
{
    const Thread *parent = hook_state.thread;
    all_threads = NULL;
    thread_count = 0;
    if (!parent || process.has_stepped_aside)
        return;
    hook_state = (HookState){.life = THREAD_IGNORED};
    counters_forget_parent(parent->memory);
    Thread *thread = new_thread();
    if (!thread)
        return;
    take_memory(thread, parent->memory, parent->top - parent->frames);
    thread->barrier = parent->barrier;
    thread->stack_top = parent->stack_top;
    move_frames(thread);
    begin_recording(thread);
}
