// The fixed part of each random C and C++ program. It includes nothing, to compile quickly.
typedef unsigned long u64;

#ifdef __cplusplus
extern "C" {
#endif
int printf(const char *, ...);
int pthread_create(u64 *, void *, void *(*)(void *), void *);
int pthread_join(u64, void **);
void (*signal(int, void (*)(int)))(int);
int raise(int);
int _setjmp(long *) __attribute__((returns_twice));
void _longjmp(long *, int) __attribute__((noreturn));
int *__errno_location(void) __attribute__((const));
#ifdef __cplusplus
}
#endif

#define ERRNO (*__errno_location())
#define MIX(value)                                                                                 \
    ({                                                                                             \
        u64 mixed = (value);                                                                       \
        h = (h ^ mixed ^ h >> 29) * 0x9e3779b97f4a7c15;                                            \
    })
#define OPAQUE(variable) __asm__ volatile("" : "+r"(variable))

typedef float Floats __attribute__((vector_size(16)));
typedef double Doubles __attribute__((vector_size(32)));
typedef struct {
    long a;
    double b;
} Mixed;
typedef struct {
    double a, b;
} Pair;
typedef struct {
    long a[5];
} Large;

static __thread long jump[64];
// In a library, GCC would reach it through a call that `careful` does not allow for.
static __thread volatile u64 side __attribute__((tls_model("initial-exec")));

static __attribute__((noinline)) void leave(u64 h)
{
    if (h % 64 == 0)
        _longjmp(jump, 1);
}

static __attribute__((noinline)) u64 jumping(u64 h)
{
    if (_setjmp(jump))
        return 1;
    leave(h);
    return 2;
}

static __attribute__((noinline)) u64 sum_of(int count, ...)
{
    u64 h = 0;
    __builtin_va_list rest;
    __builtin_va_start(rest, count);
    while (count--) {
        MIX(__builtin_va_arg(rest, u64));
        MIX((long)__builtin_va_arg(rest, double));
    }
    __builtin_va_end(rest);
    return h;
}

static void clean_up(u64 *value)
{
    side += *value;
}

// These overflow the stack unless their calls are jumps.
static u64 pong(u64 left, u64 h);
static __attribute__((noinline)) u64 ping(u64 left, u64 h)
{
    return left ? pong(left - 1, h * 3) : h;
}
static __attribute__((noinline)) u64 pong(u64 left, u64 h)
{
    return left ? ping(left - 1, h + 7) : h;
}

#ifdef __x86_64__
static __attribute__((naked, noinline)) u64 bare(u64 a, u64 b, u64 c, u64 d, u64 e, u64 f)
{
    __asm__("lea (%rdi,%rsi,2), %rax; add %rdx, %rax; xor %rcx, %rax; sub %r8, %rax; add %r9, "
            "%rax; ret");
}

static __attribute__((noinline, no_caller_saved_registers, target("general-regs-only"))) void
careful(void)
{
    side = side * 5 + 1;
}

// Relies on the promise of `careful`, as assembly would.
#define CALL_CAREFUL()                                                                             \
    ({                                                                                             \
        register u64 r8 __asm__("r8") = h + 8, r9 __asm__("r9") = h + 9;                           \
        register u64 r10 __asm__("r10") = h + 10, r11 __asm__("r11") = h + 11;                     \
        register void (*r13)(void) __asm__("r13") = (void (*)(void))careful;                       \
        u64 a = h + 1, c = h + 2, d = h + 3, si = h + 4, di = h + 5;                               \
        __asm__ volatile("mov %%rsp, %%r12; sub $128, %%rsp; and $-16, %%rsp; "                    \
                         "call *%%r13; mov %%r12, %%rsp"                                           \
                         : "+r"(r8), "+r"(r9), "+r"(r10), "+r"(r11), "+a"(a), "+c"(c), "+d"(d),    \
                           "+S"(si), "+D"(di)                                                      \
                         : "r"(r13)                                                                \
                         : "r12", "memory", "cc");                                                 \
        MIX(r8 ^ r9 * 3 ^ r10 * 5 ^ r11 * 7 ^ a * 9 ^ c * 11 ^ d * 13 ^ si * 15 ^ di * 17);        \
    })
#else
#define bare(a, b, c, d, e, f) (a)
#define CALL_CAREFUL()
#endif

#ifdef __cplusplus
struct Guard {
    u64 value;
    __attribute__((noinline)) ~Guard()
    {
        side += value;
    }
};

struct Left {
    virtual u64 left(u64 h)
    {
        return h + 1;
    }
};
struct Right {
    virtual double right(double x, u64 h) = 0;
};
struct Both : Left, virtual Right {
    u64 bias = 3;
    double right(double x, u64 h) override
    {
        return x + (h + bias) % 100;
    }
};

template <class T> __attribute__((noinline)) T or_throw(T value, u64 h)
{
    Guard guard{h};
    if (h % 512 == 0)
        throw h;
    return value;
}
#endif

static void on_signal(int number)
{
    side += number;
}

typedef struct {
    u64 (*round)(u64);
    int rounds;
    u64 h;
} Job;

static void *run_job(void *data)
{
    Job *job = (Job *)data;
    for (int i = 0; i < job->rounds; i++)
        job->h = job->round(job->h + i);
    return 0;
}

static int run_rounds(u64 (*round)(u64), int rounds, int threads, u64 tail_calls)
{
    Job jobs[] = {{round, rounds, 1}, {round, rounds, 2}, {round, rounds, 3}};
    u64 ids[2];
    signal(10, on_signal);
    for (int i = 0; i < threads; i++)
        pthread_create(&ids[i], 0, run_job, &jobs[i + 1]);
    run_job(jobs);
    for (int i = 0; i < threads; i++)
        pthread_join(ids[i], 0);
    OPAQUE(tail_calls);
    return printf("%lx %lx %lx %lx\n", jobs[0].h, jobs[1].h, jobs[2].h, ping(tail_calls, 1)) < 0;
}
