// The runtime's stack walker and its naming of library calls, tried on this program's own stack.
// It needs only libc, so that it can be built statically (-DSTATIC) and for aarch64 too.
#include "runtime/code/walk.h"
#include "runtime/base/process.h"
#include "runtime/code/callee.h"

#include <alloca.h>
#include <dlfcn.h>
#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <time.h>

// Keeps a function whole and by itself.
#ifdef __clang__
#define APART __attribute__((noinline))
#else
#define APART __attribute__((noipa))
#endif
#define NO_TAIL_JUMP() __asm__ volatile("" ::: "memory")
#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))
#define COUNT(array) (sizeof(array) / sizeof *(array))

enum { MOST_FRAMES = 64, PAGE = 64 << 10 };

Process process; // for system_call

static __thread WalkCache cache;
static WalkFrame frames[MOST_FRAMES];
static size_t count;
static bool is_whole, has_failed;

static void fail(int line, const char *condition)
{
    printf("# line %d: %s\n", line, condition);
    has_failed = true;
}

static APART void walk_here(void)
{
    count = walk_stack(&cache, NULL, frames, MOST_FRAMES, &is_whole);
    NO_TAIL_JUMP();
}

// MOST_FRAMES if it is not on the stack.
static size_t index_of(const void *function)
{
    for (size_t i = 0; i < count; i++)
        if (frames[i].function == (uintptr_t)function)
            return i;
    return MOST_FRAMES;
}

static size_t count_gaps(void)
{
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++)
        gaps += frames[i].follows_gap;
    return gaps;
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
              NULL);
}

// ---- Ordinary code

static volatile size_t some_size = 100;

static APART void with_realigned_stack(void (*next)(void))
{
    _Alignas(256) volatile char aligned[256];
    volatile char *more = alloca(some_size);
    aligned[0] = more[0] = 0;
    next();
    more[0] = aligned[0];
}

static APART void with_huge_frame(void)
{
    volatile char array[200000];
    array[some_size] = 0;
    with_realigned_stack(walk_here);
    array[1] = array[some_size];
}

static APART void test_frames(void)
{
    for (int pass = 0; pass < 3; pass++) {
        if (pass == 2)
            walk_forget();
        with_huge_frame();
        EXPECT(is_whole && !count_gaps());
        EXPECT(index_of(walk_here) == 0 && index_of(with_realigned_stack) == 1);
        EXPECT(index_of(with_huge_frame) == 2 && index_of(test_frames) == 3);
        EXPECT(frames[4].pc + 1 == (uintptr_t)__builtin_return_address(0));
        EXPECT(frames[2].cfa - frames[1].cfa - 200000 < 100);
    }
    EXPECT(walk_function_at(frames[2].pc) == (uintptr_t)with_huge_frame);
    EXPECT(walk_function_at((uintptr_t)&count) == 0);
    EXPECT(walk_stack(&cache, NULL, frames, 1, &is_whole) == 1 && !is_whole);
}

static APART void *run_thread(void *argument)
{
    with_huge_frame();
    NO_TAIL_JUMP();
    return argument;
}

static void test_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, NULL);
    pthread_join(thread, NULL);
    EXPECT(is_whole && !count_gaps() && index_of(run_thread) == 3);
}

static void walk_in_handler(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    walk_here();
    NO_TAIL_JUMP();
}

static APART void test_signal_frame(void)
{
    static char other_stack[PAGE];
    sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
    for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK) {
        handle(SIGUSR1, walk_in_handler, flags);
        raise(SIGUSR1);
        EXPECT(is_whole && !count_gaps() && index_of(test_signal_frame) < count);
        EXPECT(index_of(walk_in_handler) == 1 && frames[2].is_signal_frame);
    }
}

// A stack with nothing readable on either side.
static char *map_fenced(void)
{
    char *pages = mmap(NULL, 3 * (size_t)PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE);
    return pages + PAGE;
}

static APART void run_coroutine(void)
{
    with_realigned_stack(walk_here);
    NO_TAIL_JUMP();
}

static APART void walk_in_coroutine(char *stack)
{
    static ucontext_t coroutine, resumed;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = PAGE};
    coroutine.uc_link = &resumed;
    makecontext(&coroutine, run_coroutine, 0);
    swapcontext(&resumed, &coroutine);
    EXPECT(index_of(run_coroutine) == 2 && count == 3 && !is_whole);
}

static void test_coroutine(void)
{
    walk_in_coroutine(map_fenced());
#ifndef STATIC
    char within_own_stack[PAGE];
    walk_in_coroutine(within_own_stack);
#endif
}

// ---- Hand-written code

// Each moves the stack pointer without saying so, spoils the frame pointer, and then traps.
void without_tables(void), with_wrong_tables(void);
extern const char untabled_end[];
#ifdef __x86_64__
#define KERNEL                                                                                     \
    "push %rbx; push %rbp; push %r12; sub $30000, %rsp; movq $0, (%rsp); mov $7, %ebp; ud2\n"      \
    "add $30000, %rsp; pop %r12; pop %rbp; pop %rbx; ret\n"
#define PC(context) ((ucontext_t *)(context))->uc_mcontext.gregs[REG_RIP]
#define SP(context) ((ucontext_t *)(context))->uc_mcontext.gregs[REG_RSP]
#define FP(context) ((ucontext_t *)(context))->uc_mcontext.gregs[REG_RBP]
enum { TRAP_SIZE = 2 };
#else
#define KERNEL "sub sp, sp, 176; str xzr, [sp, 8]; udf 0; add sp, sp, 176; ret\n"
#define PC(context) ((ucontext_t *)(context))->uc_mcontext.pc
#define SP(context) ((ucontext_t *)(context))->uc_mcontext.sp
#define FP(context) ((ucontext_t *)(context))->uc_mcontext.regs[29]
enum { TRAP_SIZE = 4 };
#endif
__asm__(".pushsection .text; .globl without_tables, untabled_end, with_wrong_tables\n"
        ".hidden without_tables, untabled_end, with_wrong_tables\n"
        ".p2align 4; without_tables: " KERNEL "untabled_end:\n"
        "with_wrong_tables: .cfi_startproc; " KERNEL ".cfi_endproc; .popsection");

static void walk_at_trap(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    count = walk_stack(&cache, context, frames, MOST_FRAMES, &is_whole);
    PC(context) += TRAP_SIZE;
}

static APART void test_interrupted_entry(void)
{
    extern void *__libc_stack_end;
    ucontext_t context;
    getcontext(&context);
    PC(&context) = getauxval(AT_ENTRY) + 4; // past an instruction that may precede its rules
    SP(&context) = (uintptr_t)__libc_stack_end + 16;
    walk_stack(&cache, &context, frames, MOST_FRAMES, &is_whole);
    walk_here();
    EXPECT(is_whole && !count_gaps());
}

static void (*kernel)(void);

static APART void call_kernel(void)
{
    kernel();
    NO_TAIL_JUMP();
}

static APART void leave_old_frames(int depth)
{
    volatile char room[500];
    room[0] = 0;
    if (depth)
        leave_old_frames(depth - 1);
    else
        raise(SIGUSR1);
    room[1] = room[0];
}

static APART void clear_old_frames(void)
{
    volatile char room[1 << 16];
    for (size_t i = 0; i < sizeof room; i++)
        room[i] = 0;
}

static void test_hand_written(void)
{
    size_t size = untabled_end - (const char *)without_tables;
    char *generated = memcpy(map_fenced(), (const void *)without_tables, size);
    mprotect(generated, PAGE, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(generated, generated + size);
    void (*kernels[])(void) = {without_tables, with_wrong_tables, (void (*)(void))generated};
    handle(SIGUSR1, walk_in_handler, 0);
    handle(SIGILL, walk_at_trap, 0);
    for (size_t i = 0; i < COUNT(kernels); i++) {
        kernel = kernels[i];
        // At some alignments old frames line up with the real return address, and come before it.
        leave_old_frames(20);
        with_realigned_stack(call_kernel);
        EXPECT(is_whole && index_of(with_realigned_stack) == index_of(call_kernel) + 1);
        clear_old_frames();
        with_realigned_stack(call_kernel);
        EXPECT(is_whole && index_of(call_kernel) == 1 && index_of(with_realigned_stack) == 2);
        EXPECT(!frames[0].file == (i == 2));
    }
}

// ---- Damage

static uintptr_t random_word(const uintptr_t *stack)
{
    switch (random() % 4) {
    case 0:
        return (uintptr_t)stack + random() % (3L * PAGE) / 8 * 8 - PAGE;
    case 1:
        return frames[random() % count].pc + 1;
    case 2:
        return frames[random() % count].pc + random() % 2000;
    default:
        return (uintptr_t)random() << random() % 40;
    }
}

static void test_damaged_stack(void)
{
    handle(SIGUSR1, walk_in_handler, 0);
    leave_old_frames(2);
    uintptr_t *stack = (uintptr_t *)map_fenced();
    for (size_t i = 0; i < PAGE / sizeof *stack; i++)
        stack[i] = random_word(stack);
    size_t most = 0;
    for (int i = 0; i < 300; i++) {
        ucontext_t context = {0};
        PC(&context) = i ? random_word(stack) : 0;
        SP(&context) = random_word(stack);
        FP(&context) = random_word(stack);
        WalkFrame found[MOST_FRAMES];
        size_t length = walk_stack(&cache, &context, found, MOST_FRAMES, &is_whole);
        EXPECT(length >= 1 && found[0].pc == (uintptr_t)PC(&context));
        most = length > most ? length : most;
    }
    EXPECT(most > 1);
}

// A file that holds only an .eh_frame_hdr and an .eh_frame, for one function at offset 0x1000.
static UnwindRules read_rules(const uint8_t *instructions, size_t size, uintptr_t offset,
                              int damages)
{
    // clang-format off
    const uint8_t head[] = {
        1, 0x1b, 0x03, 0x3b,  16, 0, 0, 0,  1, 0, 0, 0,  0, 0x10, 0, 0,  42, 0, 0, 0,
        18, 0, 0, 0,  0, 0, 0, 0,  1, 'z', 'R', 0,  1, 0x78, REGISTER_RETURN, 1, 0x1b,
        0x0c, REGISTER_SP, 8,  0x80 | REGISTER_RETURN, 1,
        13 + size, 0, 0, 0,  26, 0, 0, 0,  0, 0, 0, 0,  0, 1, 0, 0,  0};
    // clang-format on
    static char *page;
    page = page ? page : map_fenced();
    size_t total = sizeof head + size;
    char *table = page + PAGE - total;
    memcpy(mempcpy(table, head, sizeof head), instructions, size);
    while (damages--)
        table[random() % total] = (char)random();
    struct link_map map = {.l_addr = (uintptr_t)table};
    ElfW(Phdr) segments[] = {{.p_type = PT_LOAD, .p_flags = PF_R, .p_memsz = total},
                             {.p_type = PT_GNU_EH_FRAME}};
    UnwindRules rules;
    unwind_rules_find(&(LoadedFile){&map, segments, 2}, map.l_addr + 0x1000 + offset, &rules);
    return rules;
}

static void test_rules(void)
{
    // clang-format off
    static const uint8_t code[] = {
        0x41,  0x0e, 16,  0x80 | REGISTER_FP, 2,            // 1: push
        0x43,  0x0d, REGISTER_FP,                           // 4: frame pointer
        0x44,  0x0a,  0x0c, REGISTER_SP, 8,  0xc0 | REGISTER_FP, // 8: an early return
        0x41,  0x0b,                                        // 9: after it
        0x02, 7,  0x0f, 6, 0x70 + REGISTER_SP, 0x98, 1, 0x06, 0x23, 8, // 16: stored CFA
        0x10, REGISTER_BASE, 2, 0x70 + REGISTER_FP, 0x78,
        0x50,  0x07, REGISTER_RETURN,                       // 32: outermost
        0x41,  0x3f};                                       // 33: no known instruction
    // clang-format on
    static const struct {
        uintptr_t offset;
        int cfa_register, cfa_offset, fp_place;
    } cases[] = {
        {0, REGISTER_SP, 8, PLACE_UNCHANGED},
        {3, REGISTER_SP, 16, PLACE_FROM_CFA},
        {4, REGISTER_FP, 16, PLACE_FROM_CFA},
        {8, REGISTER_SP, 8, PLACE_UNCHANGED},
        {9, REGISTER_FP, 16, PLACE_FROM_CFA},
        {16, REGISTER_SP, 152, PLACE_FROM_CFA},
        {33, NO_REGISTER, 0, 0},
        {256, NO_REGISTER, 0, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        UnwindRules rules = read_rules(code, sizeof code, cases[i].offset, 0);
        EXPECT(rules.cfa_register == cases[i].cfa_register);
        EXPECT(rules.cfa_offset == cases[i].cfa_offset);
        EXPECT(rules.places[SAVED_FP] == cases[i].fp_place);
    }
    UnwindRules rules = read_rules(code, sizeof code, 31, 0);
    EXPECT(rules.cfa_is_stored && rules.cfa_addend == 8 && rules.offsets[SAVED_RETURN] == -8);
    EXPECT(rules.places[SAVED_BASE] == PLACE_FROM_FP && rules.offsets[SAVED_BASE] == -8);
    EXPECT(read_rules(code, sizeof code, 32, 0).places[SAVED_RETURN] == PLACE_NOWHERE);

    // The page after the tables cannot be read.
    int understood = 0;
    for (int i = 0; i < 20000; i++)
        understood += read_rules(code, sizeof code, 32, 1 + i % 3).cfa_register != NO_REGISTER;
    EXPECT(understood > 1000 && understood < 19000);
}

#ifndef STATIC

// ---- Names

static const char *name;
static const struct link_map *library;

// Names the library call beneath `user`, or beneath what that has called in this file.
static void name_call(const void *user)
{
    size_t i = index_of(user);
    name = NULL;
    while (i && i < count && frames[i - 1].file == frames[i].file)
        i--;
    if (i && i < count)
        name = callee_name(&frames[i], &frames[i - 1], (const void **)&library);
}

static bool is_named(const char *expected, const char *file)
{
    return name && !strcmp(name, expected) && strstr(library->l_name, file);
}

static int compare(const void *a, const void *b)
{
    walk_here();
    return *(const char *)a - *(const char *)b;
}

static char letters[] = "ba";

static APART void sort_by_tail_jump(char *text)
{
    if (text)
        qsort(text, 2, 1, compare);
    else
        feclearexcept(0);
}

static APART void sort_by_two_jumps(void)
{
    sort_by_tail_jump(letters);
}

static APART void test_callback_names(void)
{
    qsort(letters, 2, 1, compare);
    name_call(test_callback_names);
    EXPECT(is_named("qsort", "libc.so") && is_whole && index_of(compare) == 1);
    sort_by_two_jumps();
    name_call(test_callback_names);
    EXPECT(is_named("qsort", "libc.so"));

    // Only the library's own symbols know this one.
    void *(*search)(const void *, const void *, size_t, size_t, __compar_fn_t) =
        dlsym(RTLD_DEFAULT, "bsearch");
    search("a", letters, 2, 1, compare);
    name_call(test_callback_names);
    EXPECT(is_named("bsearch", "libc.so"));
}

static char *forbidden;

static void walk_at_fault(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    count = walk_stack(&cache, context, frames, MOST_FRAMES, &is_whole);
    mprotect(forbidden, PAGE, PROT_READ | PROT_WRITE);
}

static APART void test_ifunc_names(void)
{
    forbidden = map_fenced();
    handle(SIGSEGV, walk_at_fault, 0);
    void *(*volatile fill)(void *, int, size_t) = memset;
    size_t (*measure)(const char *, size_t) = dlsym(RTLD_DEFAULT, "strnlen");
    static const char *const expected[] = {"memmove", "memset", "strnlen"};
    for (size_t i = 0; i < COUNT(expected); i++) {
        mprotect(forbidden, PAGE, PROT_NONE);
        if (i == 0)
            memmove(forbidden, forbidden + 1, some_size);
        else if (i == 1)
            fill(forbidden, 0, some_size);
        else
            measure(forbidden, some_size);
        name_call(test_ifunc_names);
        EXPECT(is_whole && is_named(expected[i], "libc.so"));
    }
    signal(SIGSEGV, SIG_DFL);
}

#ifdef __x86_64__

// ---- Return addresses that mislead

// As the call of an exit hook: made after the epilogue, and removed while it is under way.
void after_removed_call(void (*function)(void));
__asm__(".pushsection .text; .globl after_removed_call; .hidden after_removed_call\n"
        "after_removed_call: .cfi_startproc; push %rbp; .cfi_adjust_cfa_offset 8\n"
        ".cfi_offset %rbp, -16; pop %rbp; .cfi_adjust_cfa_offset -8\n"
        "lea 1f(%rip), %rax; push %rax; jmp 2f; .byte 0xa9; .long 2f - 1f\n"
        "1: ret; .cfi_endproc\n"
        "2: .cfi_startproc; call *%rdi; ret; .cfi_endproc; .popsection");

static APART void test_removed_call(void)
{
    volatile char *needs_frame_pointer = alloca(some_size);
    after_removed_call(walk_here);
    needs_frame_pointer[0] = 0;
    EXPECT(is_whole && !count_gaps());
    EXPECT(index_of(after_removed_call) == 2 && index_of(test_removed_call) == 3);
}

static uintptr_t untabled_library_code;

// Walks as if the kernel lay in the library, and had been called through a GOT slot.
static void walk_as_in_library(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    ucontext_t moved = *(ucontext_t *)context;
    PC(&moved) = (greg_t)untabled_library_code;
    kernel = (void (*)(void))untabled_library_code;
    count = walk_stack(&cache, &moved, frames, MOST_FRAMES, &is_whole);
    PC(context) += TRAP_SIZE;
}

static APART void leave_only_own_frames(int depth)
{
    volatile char room[8000];
    for (size_t i = 0; i < sizeof room; i++)
        room[i] = 0;
    if (depth)
        leave_only_own_frames(depth - 1);
    NO_TAIL_JUMP();
}

// The old frames lie whole within the kernel's, and end at the slot of its own return address.
static APART void test_outlived_chain(void)
{
    for (untabled_library_code = (uintptr_t)dlsym(RTLD_DEFAULT, "qsort");
         walk_function_at(untabled_library_code);)
        untabled_library_code++;
    handle(SIGILL, walk_as_in_library, 0);
    kernel = without_tables;
    leave_only_own_frames(5);
    __asm__ volatile("call *%0" ::"m"(kernel) : "rax", "rcx", "rdx", "rsi", "rdi", "cc", "memory");
    EXPECT(frames[0].file && frames[0].file != frames[1].file);
    EXPECT(is_whole && index_of(test_outlived_chain) == 1);
}

// ---- At every instruction, by the processor's trap flag

static struct {
    const char *name, *file;
    unsigned steps, lost, in_library, misnamed;
} stepping;

static void step_through(void (*function)(void));
static void expect_every_step(void (*function)(void), const char *called, const char *file);

static void check_step(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info;
    count = walk_stack(&cache, context, frames, MOST_FRAMES, &is_whole);
    size_t own = index_of(step_through);
    stepping.steps++;
    stepping.lost +=
        !is_whole || own == MOST_FRAMES || frames[own + 1].function != (uintptr_t)expect_every_step;
    if (own < count && frames[0].file != frames[own].file && stepping.in_library++ % 16 == 0) {
        name_call(step_through);
        stepping.misnamed += !is_named(stepping.name, stepping.file);
    }
}

static APART void step_through(void (*function)(void))
{
    volatile char *needs_frame_pointer = alloca(some_size);
    __asm__ volatile("pushf; orl $0x100, (%%rsp); popf" ::: "memory", "cc");
    function();
    __asm__ volatile("pushf; andl $~0x100, (%%rsp); popf" ::: "memory", "cc");
    needs_frame_pointer[0] = 0;
}

static APART void expect_every_step(void (*function)(void), const char *called, const char *file)
{
    stepping = (typeof(stepping)){.name = called, .file = file};
    handle(SIGTRAP, check_step, 0);
    step_through(function);
    printf("# %s: %u steps, %u lost, %u misnamed\n", called, stepping.steps, stepping.lost,
           stepping.misnamed);
    EXPECT(stepping.in_library > 10 && !stepping.lost && !stepping.misnamed);
}

static volatile double real = 1.7;
static double matrix[3][16 * 16];
static void (*opened)();

static APART void call_pow(void)
{
    real = pow(real, real);
}

static APART void call_clock(void)
{
    struct timespec now;
    clock_getres(CLOCK_MONOTONIC, &now);
}

static APART void call_realigned(void)
{
    with_realigned_stack(call_pow);
}

static APART void call_sha512(void)
{
    opened(matrix[0], sizeof matrix[0] / 4, matrix[1]);
    NO_TAIL_JUMP();
}

static APART void call_dgemm(void)
{
    int n = 16;
    double one = 1;
    opened("N", "N", &n, &n, &n, &one, matrix[0], &n, matrix[1], &n, &one, matrix[2], &n);
}

// The first call goes through the loader's lazy binding.
static void test_every_step(void)
{
    expect_every_step(call_pow, "pow", "libm.so");
    expect_every_step(call_realigned, "pow", "libm.so");
    expect_every_step(call_clock, "clock_getres", "libc.so");
}

static void test_real_kernels(void)
{
    static const struct {
        const char *file, *name;
        void (*call)(void);
    } cases[] = {{"libcrypto.so.3", "SHA512", call_sha512},
                 {"libopenblas.so.0", "dgemm_", call_dgemm}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        void *handle = dlopen(cases[i].file, RTLD_NOW);
        opened = handle ? dlsym(handle, cases[i].name) : NULL;
        EXPECT(opened);
        if (opened) {
            cases[i].call();
            expect_every_step(cases[i].call, cases[i].name, cases[i].file);
        }
    }
}

#endif
#endif

int main(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = {
        {"unwind rules are read, and damaged ones do no harm", test_rules},
        {"huge and realigned frames", test_frames},
        {"another thread's stack", test_thread},
        {"through a signal frame, on either stack", test_signal_frame},
        {"a coroutine's stack ends", test_coroutine},
        {"past code with no tables or wrong ones", test_hand_written},
        {"a damaged stack does no harm", test_damaged_stack},
        {"a sample in _start spoils no later walk", test_interrupted_entry},
#ifndef STATIC
        {"names by call, tail jump and pointer", test_callback_names},
        {"an ifunc has the name that was called", test_ifunc_names},
#ifdef __x86_64__
        {"out of an exit hook, whose call has been removed meanwhile", test_removed_call},
        {"old frames with no way into the lost library are passed over", test_outlived_chain},
        {"every instruction of the PLT, lazy binding, libm and the vDSO", test_every_step},
        {"every instruction of OpenSSL's SHA512 and OpenBLAS's dgemm", test_real_kernels},
#endif
#endif
    };
    int status = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("1..%zu\n", COUNT(tests));
    for (size_t i = 0; i < COUNT(tests); i++) {
        has_failed = false;
        tests[i].run();
        printf("%s %zu /walk/%s\n", has_failed ? "not ok" : "ok", i + 1, tests[i].name);
        status |= has_failed;
    }
    return status;
}
