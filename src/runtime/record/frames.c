#include "runtime/record/frames.h"

#include "runtime/base/source.h"
#include "runtime/base/vectors.h"

#include <errno.h>
#include <sys/mman.h>

enum { MOST_FRAMES = 1 << 19 };

bool frames_grow(Thread *thread)
{
    ThreadMemory *memory = thread->memory;
    size_t size = memory->frame_capacity * sizeof(Frame);
    int saved_errno = errno;
    Frame *frames =
        memory->frame_capacity >= MOST_FRAMES
            ? MAP_FAILED
            : (Frame *)system_call(SYS_mremap, thread->frames, size, 2 * size, MREMAP_MAYMOVE);
    errno = saved_errno;
    if (frames == MAP_FAILED) {
        thread->flags |= THREAD_TOO_DEEP;
        return false;
    }
    thread->top = frames + (thread->top - thread->frames);
    thread->frames = memory->frames = frames;
    memory->frame_capacity *= 2;
    thread->limit = frames + memory->frame_capacity - 1;
    return true;
}

static void report_owner(void *thread)
{
    SOURCES_CALL(owner_ends, thread);
}

uint64_t frames_end_stretch(Thread *thread, uint64_t now)
{
    if (thread->reports_owner)
        call_keeping_vectors(report_owner, thread);
    if (elapsed(thread->last_tick, now) >= LONG_STRETCH_TICKS) {
        int saved_errno = errno;
        usage_charge_if_switched(thread);
        errno = saved_errno;
    }
    return clock_ticks();
}

void frames_begin_overhead(Thread *thread)
{
    usage_charge(thread);
    frames_change_owner(thread, thread->owner);
}

void frames_end_overhead(Thread *thread)
{
    uint64_t start = thread->last_tick;
    usage_restart(thread);
    thread->overhead_ticks += elapsed(start, thread->last_tick);
}

typedef struct {
    Thread *thread;
    Node *site;
    uint64_t start, ticks;
} EndedCall;

static void report_call(void *argument)
{
    const EndedCall *call = argument;
    SOURCES_CALL(call_ended, call->thread, call->site, call->start, call->ticks);
}

void frames_report_call(Thread *thread, Node *site, uint64_t start, uint64_t ticks)
{
    site->reports_calls = false;
    call_keeping_vectors(report_call, &(EndedCall){thread, site, start, ticks});
}

static void report_abandoned(void *call)
{
    SOURCES_CALL(call_abandoned, call);
}

void frames_abandon(Thread *thread)
{
    const Frame *frame = thread->top;
    if (frame->state == FRAME_BARRIER)
        thread->barrier = 0;
    else if (node_is_library_call(frame->node))
        call_keeping_vectors(report_abandoned, frame_as_call(thread, frame));
    frames_pop(thread);
}

void frames_defer_call(Thread *thread, uintptr_t key, uintptr_t site, const Module *module)
{
    DeferredCall *deferred = thread->memory->deferred;
    unsigned count = thread->deferred_count;
    thread->has_deferred = true;
    for (unsigned i = 0; i < count; i++) {
        if (deferred[i].calls && deferred[i].key == key) {
            deferred[i].calls++;
            return;
        }
    }
    if (count < MOST_DEFERRED) {
        thread->deferred_count = count + 1;
        deferred[count] = (DeferredCall){key, site, module, 1};
    }
}

static void count_call(Thread *thread, DeferredCall *call)
{
    uint64_t calls = __atomic_exchange_n(&call->calls, 0, __ATOMIC_RELAXED);
    Function *function = functions_find(call->key, call->module);
    if (!function)
        function = functions_add(&thread->arena, call->key, call->site, call->module);
    if (!function || function->state == FUNCTION_DOUBLED)
        return;
    Callee callee = callee_of_function(function);
    Node *node = tree_child(&thread->tree, &thread->arena, thread->path, &callee, SITE_COUNTED);
    if (node)
        node->calls += calls;
}

static void count_deferred(Thread *thread)
{
    // More may be added meanwhile, so the count is reset only if it has not changed.
    unsigned done = 0, count = thread->deferred_count;
    do {
        for (; done < count; done++)
            count_call(thread, &thread->memory->deferred[done]);
    } while (!__atomic_compare_exchange_n(&thread->deferred_count, &count, 0, false,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

void frames_do_deferred(Thread *thread, uintptr_t position)
{
    while (thread->has_deferred && frames_claim(position)) {
        thread->has_deferred = false;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        count_deferred(thread);
        void (*put_off)(void *) = __atomic_exchange_n(&thread->put_off, NULL, __ATOMIC_RELAXED);
        if (put_off)
            call_keeping_vectors(put_off, thread);
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
        thread->busy_at = 0;
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
}
