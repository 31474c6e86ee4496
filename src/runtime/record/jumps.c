// longjmp and swapcontext, which leave and resume functions without passing their hooks.
#include "runtime/base/interpose.h"
#include "runtime/record/frames.h"

#include <setjmp.h>
#include <ucontext.h>

// glibc scrambles the stack pointer in a jump buffer with a secret, the pointer guard.
static void *jump_stack_pointer(const struct __jmp_buf_tag *buffer)
{
#if defined __x86_64__
    uintptr_t guard, scrambled = buffer->__jmpbuf[6];
    __asm__("mov %%fs:0x30, %0" : "=r"(guard));
    return (void *)((scrambled >> 17 | scrambled << 47) ^ guard);
#elif defined __aarch64__
    jmp_buf known;
    uintptr_t here;
    _setjmp(known);
    __asm__ volatile("mov %0, sp" : "=r"(here));
    return (void *)(buffer->__jmpbuf[13] ^ known->__jmpbuf[13] ^ here);
#else
    // The next hook then finds the frames that have ended.
    (void)buffer;
    return PROFWRAP_HERE;
#endif
}

#define INTERPOSE_JUMP(name)                                                                       \
    INTERPOSE(void, name, (struct __jmp_buf_tag * buffer, int value))                              \
    {                                                                                              \
        profwrap_hook_resume(jump_stack_pointer(buffer));                                          \
        REAL(name)(buffer, value);                                                                 \
    }

INTERPOSE_JUMP(longjmp)
INTERPOSE_JUMP(_longjmp)
INTERPOSE_JUMP(siglongjmp)
INTERPOSE_JUMP(__longjmp_chk)

enum { MOST_SUSPENDED_CALLS = 48 };

// A context's calls while another one runs. A coroutine's calls appear beneath the function that
// resumed it, so they leave the stack of frames; those of the thread's own context stay.
typedef struct {
    bool is_coroutine;
    unsigned count;
    struct {
        const Node *node;
        uintptr_t position;
    } calls[MOST_SUSPENDED_CALLS];
} Suspended;

static void push_barrier(Thread *thread)
{
    if (thread->top == thread->limit && !frames_grow(thread))
        return;
    Frame *barrier = thread->top + 1;
    barrier->node = thread->top->node;
    barrier->state = FRAME_BARRIER;
    thread->top = barrier;
    thread->barrier = barrier - thread->frames;
}

static void suspend(Thread *thread, Suspended *context)
{
    context->is_coroutine = thread->barrier != 0;
    if (!context->is_coroutine) {
        push_barrier(thread);
        return;
    }
    const Frame *barrier = thread->frames + thread->barrier;
    for (const Frame *frame = barrier + 1;
         frame <= thread->top && context->count < MOST_SUSPENDED_CALLS; frame++) {
        context->calls[context->count].node = frame->node;
        context->calls[context->count++].position = frame->position;
    }
    frames_pop_to(thread, barrier);
}

static void resume(Thread *thread, const Suspended *context)
{
    if (thread->barrier)
        frames_pop_to(thread, thread->frames + thread->barrier - !context->is_coroutine);
    for (unsigned i = 0; i < context->count; i++) {
        const Node *was = context->calls[i].node;
        const Function *function = was->callee.function;
        uintptr_t position = context->calls[i].position;
        bool has_site = was->site > SITE_FOLDED;
        Node *node = tree_child(&thread->tree, &thread->arena, thread->path, &was->callee,
                                has_site ? was->site : SITE_UNKNOWN);
        if (node)
            frames_push(thread, node, position, has_site ? return_address_at(position) : 0,
                        !function || function->state == FUNCTION_TIMED);
    }
}

// A context does not keep the stack beneath the caller of swapcontext, where its Suspended lies: it
// may be resumed a second time, or have only its own frames copied away and back. So a seal tells
// whether that is whole. Its lowest bit is `is_coroutine`.
static uint64_t seal_of(const Suspended *context)
{
    uint64_t hash = context->count;
    for (unsigned i = 0; i < context->count && i < MOST_SUSPENDED_CALLS; i++)
        hash = (hash + (uintptr_t)context->calls[i].node + (context->calls[i].position << 16)) *
               UINT64_C(0x9e3779b97f4a7c15);
    return hash << 1 | context->is_coroutine;
}

// Returns the seal. Neither this nor the next is inlined, since the context may come back on
// another thread, with other thread-local storage.
__attribute__((noinline, used)) static uint64_t leave_context(Suspended *context,
                                                              uintptr_t position)
{
    context->is_coroutine = false;
    context->count = 0;
    Thread *thread = frames_claim(position);
    if (thread) {
        frames_pop_dead(thread, position);
        frames_keep_hooks(thread);
        suspend(thread, context);
        frames_release(thread);
    }
    return seal_of(context);
}

__attribute__((noinline, used)) static void enter_context(Suspended *context, uintptr_t position,
                                                          uint64_t seal)
{
    context->is_coroutine = seal & 1;
    if (seal_of(context) != seal)
        context->count = 0;
    Thread *thread = frames_claim(position);
    if (thread) {
        resume(thread, context);
        frames_release(thread);
    }
}

#ifdef __x86_64__

_Static_assert(sizeof(Suspended) <= 776, "it lies between 32 and 808(%rsp)");

__attribute__((naked)) static int interposed_swapcontext(ucontext_t *, const ucontext_t *);

// For the same reason this changes no callee-saved register, and gives its return address and the
// seal to the context in %rdx and %rcx, which glibc saves and restores. %r8 shows that it has.
INTERPOSE(int, swapcontext,
          (__attribute__((unused)) ucontext_t * from, __attribute__((unused)) const ucontext_t *to))
{
    __asm__("sub $808, %rsp; .cfi_adjust_cfa_offset 808\n"
            "mov %rdi, (%rsp); mov %rsi, 8(%rsp)\n"
            "lea 32(%rsp), %rdi; lea 800(%rsp), %rsi; call leave_context\n"
            "mov %rax, 16(%rsp); call real_swapcontext\n"
            "mov (%rsp), %rdi; mov 8(%rsp), %rsi\n"
            "mov 808(%rsp), %rdx; mov 16(%rsp), %rcx; mov %rdx, %r8; not %r8\n"
            "call *%rax\n"
            "not %r8; cmp %rdx, %r8; jne 1f\n"
            "mov %rdx, 808(%rsp); mov %rcx, 16(%rsp)\n"
            "1: mov %rax, (%rsp)\n"
            "lea 32(%rsp), %rdi; lea 800(%rsp), %rsi; mov 16(%rsp), %rdx; call enter_context\n"
            "mov (%rsp), %rax\n"
            "add $808, %rsp; .cfi_adjust_cfa_offset -808; ret");
}

__attribute__((used)) static void *real_swapcontext(void)
{
    return REAL(swapcontext);
}

#else

INTERPOSE(int, swapcontext, (ucontext_t * from, const ucontext_t *to))
{
    uintptr_t position = call_position(PROFWRAP_HERE);
    Suspended context;
    uint64_t seal = leave_context(&context, position);
    int result = REAL(swapcontext)(from, to);
    enter_context(&context, position, seal);
    return result;
}

#endif
