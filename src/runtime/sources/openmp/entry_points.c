// Stands in for the calls that compilers make to GCC's libgomp (GOMP_) and to LLVM's and Intel's
// libraries (__kmpc_). libgomp has no interface for tools, and this way serves all three.
//
// These names are not exported as libc's are. A plug-in may bring its own OpenMP library, which no
// look-up of ours would find, and must not be led to another. So the slots of the GOT are rebound,
// and only those that lead to the one library that we met first.
#include "runtime/base/host.h"
#include "runtime/base/source.h"
#include "runtime/base/table.h"
#include "runtime/code/dynamic.h"
#include "runtime/code/loaded_file.h"
#include "runtime/sources/locks/contention.h"
#include "runtime/sources/openmp/team.h"

#include <stdarg.h>
#include <string.h>

// Every argument and result is an integer or a pointer, so all pass as words.
typedef uintptr_t Word;
typedef Word Function();

typedef struct {
    const char *name;
    Function *own; // NULL if it is only called
    Function *real;
} EntryPoint;

extern EntryPoint __start_profwrap_openmp[] __attribute__((visibility("hidden")));
extern EntryPoint __stop_profwrap_openmp[] __attribute__((visibility("hidden")));

#define CALLED(name) static EntryPoint IN_TABLE(profwrap_openmp) entry_##name = {#name, NULL, NULL}
#define STAND_IN(name, parameters)                                                                 \
    static Word own_##name parameters;                                                             \
    static EntryPoint IN_TABLE(profwrap_openmp)                                                    \
        entry_##name = {#name, (Function *)own_##name, NULL};                                      \
    static Word own_##name parameters
#define NEXT(name) entry_##name.real

// As many as any entry point takes. Those that a caller did not pass are copied and not used.
#define REST Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k
#define PASS_REST c, d, e, f, g, h, i, j, k

CALLED(omp_get_num_threads);
CALLED(__kmp_invoke_microtask);

// ---- Parallel regions

typedef struct {
    Word first_word; // of `data`, which GOMP_parallel_reductions reads
    Function *body;
    void *data;
    int count; // of the words in `data`, for LLVM
    Team team;
} Fork;

static int team_size(void)
{
    return (int)NEXT(omp_get_num_threads)();
}

static void run_gnu_member(Fork *fork)
{
    bool is_adopted = team_enter(&fork->team, team_size, PROFWRAP_HERE);
    fork->body(fork->data);
    team_leave(is_adopted);
}

#define GNU_PARALLEL_WITH(name, first)                                                             \
    STAND_IN(name, (Function * body, Word * data, Word c, Word d, Word e, Word f, Word g, Word h)) \
    {                                                                                              \
        Fork fork;                                                                                 \
        fork.first_word = first;                                                                   \
        fork.body = body;                                                                          \
        fork.data = data;                                                                          \
        team_fork(&fork.team, body);                                                               \
        Word result = NEXT(name)(run_gnu_member, &fork, c, d, e, f, g, h);                         \
        team_join(&fork.team);                                                                     \
        return result;                                                                             \
    }
#define GNU_PARALLEL(name) GNU_PARALLEL_WITH(name, 0)

GNU_PARALLEL(GOMP_parallel)
GNU_PARALLEL(GOMP_parallel_sections)
GNU_PARALLEL(GOMP_parallel_loop_static)
GNU_PARALLEL(GOMP_parallel_loop_dynamic)
GNU_PARALLEL(GOMP_parallel_loop_guided)
GNU_PARALLEL(GOMP_parallel_loop_runtime)
GNU_PARALLEL(GOMP_parallel_loop_nonmonotonic_dynamic)
GNU_PARALLEL(GOMP_parallel_loop_nonmonotonic_guided)
GNU_PARALLEL(GOMP_parallel_loop_nonmonotonic_runtime)
GNU_PARALLEL(GOMP_parallel_loop_maybe_nonmonotonic_runtime)
GNU_PARALLEL_WITH(GOMP_parallel_reductions, *data)

static void run_llvm_member(const int *global_number, const int *number, Fork *fork)
{
    void *exit_frame;
    bool is_adopted = team_enter(&fork->team, team_size, PROFWRAP_HERE);
    NEXT(__kmp_invoke_microtask)
    (fork->body, *global_number, *number, fork->count, fork->data, &exit_frame);
    team_leave(is_adopted);
}

STAND_IN(__kmpc_fork_call, (void *location, int count, Function *body, ...))
{
    Word arguments[count + 1];
    va_list given;
    va_start(given, body);
    for (int i = 0; i < count; i++)
        arguments[i] = va_arg(given, Word);
    va_end(given);
    Fork fork;
    fork.body = body;
    fork.data = arguments;
    fork.count = count;
    team_fork(&fork.team, body);
    ((void (*)(void *, int, void *, ...))(void *)NEXT(__kmpc_fork_call))(location, 1,
                                                                         run_llvm_member, &fork);
    team_join(&fork.team);
    return 0;
}

// ---- Barriers and other waits for the team

#define WAIT_WITH(name, is_barrier, a, b)                                                          \
    bool is_timed = team_wait(is_barrier);                                                         \
    Word result = NEXT(name)(a, b, PASS_REST);                                                     \
    if (is_timed)                                                                                  \
        team_resume(is_barrier);                                                                   \
    return result
#define WAIT_AS(name, is_barrier)                                                                  \
    STAND_IN(name, (Word a, Word b, REST))                                                         \
    {                                                                                              \
        WAIT_WITH(name, is_barrier, a, b);                                                         \
    }
#define BARRIER(name) WAIT_AS(name, true)
#define WAIT(name) WAIT_AS(name, false)

BARRIER(GOMP_barrier)
BARRIER(GOMP_barrier_cancel)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_loop_end_cancel)
BARRIER(GOMP_sections_end)
BARRIER(GOMP_sections_end_cancel)
BARRIER(__kmpc_barrier)
BARRIER(__kmpc_cancel_barrier)
WAIT(GOMP_single_copy_start)
WAIT(GOMP_single_copy_end)
WAIT(GOMP_ordered_start)
WAIT(GOMP_doacross_wait)
WAIT(GOMP_doacross_ull_wait)
WAIT(GOMP_taskwait)
WAIT(GOMP_taskwait_depend)
WAIT(GOMP_taskgroup_end)
WAIT(GOMP_workshare_task_reduction_unregister)
WAIT(__kmpc_copyprivate)
WAIT(__kmpc_ordered)
WAIT(__kmpc_doacross_wait)
WAIT(__kmpc_reduce)
WAIT(__kmpc_reduce_nowait)
WAIT(__kmpc_end_reduce)
WAIT(__kmpc_omp_taskwait)
WAIT(__kmpc_omp_wait_deps)
WAIT(__kmpc_end_taskgroup)

// ---- Tasks

// The libraries copy a task's arguments and write into them, so those cannot carry its body too.
// Each body gets a trampoline of its own. Those that find none left run as they are.
enum { TRAMPOLINE_BITS = 7 };
static Function *task_bodies[1 << TRAMPOLINE_BITS];

static __attribute__((noinline)) Word run_task(Word a, Word b, unsigned index)
{
    TaskStart start = team_begin_task(PROFWRAP_HERE);
    Word result = task_bodies[index](a, b);
    team_end_task(start);
    return result;
}

// clang-format off
#define EIGHT(each, n)                                                                             \
    each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n)                                                                        \
    EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3)                        \
    EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define TRAMPOLINE(octal)                                                                          \
    static Word run_task_##octal(Word a, Word b)                                                   \
    {                                                                                              \
        return run_task(a, b, octal);                                                              \
    }
#define TRAMPOLINE_NAME(octal) run_task_##octal,
SIXTY_FOUR(TRAMPOLINE, 00)
SIXTY_FOUR(TRAMPOLINE, 01)
static Function *const trampolines[1 << TRAMPOLINE_BITS] = {
    SIXTY_FOUR(TRAMPOLINE_NAME, 00) SIXTY_FOUR(TRAMPOLINE_NAME, 01)};
// clang-format on

static Function *trampoline_for(Function *body)
{
    unsigned first = hash_number((uintptr_t)body, TRAMPOLINE_BITS);
    for (unsigned probe = 0; probe < 1 << TRAMPOLINE_BITS; probe++) {
        unsigned index = (first + probe) % (1 << TRAMPOLINE_BITS);
        Function *found = __atomic_load_n(&task_bodies[index], __ATOMIC_RELAXED);
        if ((!found && __atomic_compare_exchange_n(&task_bodies[index], &found, body, false,
                                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED)) ||
            found == body)
            return trampolines[index];
    }
    return body;
}

STAND_IN(GOMP_task, (Function * body, Word b, REST))
{
    return NEXT(GOMP_task)(trampoline_for(body), b, PASS_REST);
}

// These wait for their tasks too.
STAND_IN(GOMP_taskloop, (Function * body, Word b, REST))
{
    WAIT_WITH(GOMP_taskloop, false, trampoline_for(body), b);
}

STAND_IN(GOMP_taskloop_ull, (Function * body, Word b, REST))
{
    WAIT_WITH(GOMP_taskloop_ull, false, trampoline_for(body), b);
}

STAND_IN(__kmpc_omp_task_alloc, (Word a, Word b, Word c, Word d, Word e, Function *body))
{
    return NEXT(__kmpc_omp_task_alloc)(a, b, c, d, e, trampoline_for(body));
}

// ---- Locks

static __attribute__((noinline)) Word wait_for(const void *lock, ProfileLockKind kind,
                                               const void *return_address, void *here,
                                               Function *take, Word a, Word b, Word c, Word d)
{
    LockWait wait = contention_begin(lock, kind, return_address, here);
    take(a, b, c, d);
    contention_end(&wait);
    return 0;
}

static __attribute__((noinline)) Word release_waited(const void *lock, Function *release, Word a,
                                                     Word b, Word c)
{
    LockDebt debt = contention_take_debt(lock);
    release(a, b, c);
    contention_charge(&debt, __builtin_return_address(0), PROFWRAP_HERE);
    return 0;
}

static inline Word release_lock(const void *lock, Function *release, Word a, Word b, Word c)
{
    return contention_is_possible(lock) ? release_waited(lock, release, a, b, c) : release(a, b, c);
}

#define LOCK(set, test, unset)                                                                     \
    CALLED(test);                                                                                  \
    STAND_IN(set, (void *lock))                                                                    \
    {                                                                                              \
        contention_note_taker(lock, __builtin_return_address(0));                                  \
        if ((int)NEXT(test)(lock))                                                                 \
            return 0;                                                                              \
        return wait_for(lock, LOCK_OPENMP, __builtin_return_address(0), PROFWRAP_HERE, NEXT(set),  \
                        (Word)lock, 0, 0, 0);                                                      \
    }                                                                                              \
    STAND_IN(unset, (void *lock))                                                                  \
    {                                                                                              \
        return release_lock(lock, NEXT(unset), (Word)lock, 0, 0);                                  \
    }

LOCK(omp_set_lock, omp_test_lock, omp_unset_lock)
LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)
LOCK(omp_set_nest_lock_, omp_test_nest_lock_, omp_unset_nest_lock_)

// A critical section cannot be tried, so a flag tells whether a thread is in it or on its way. A
// thread that overlooks it has its wait counted as work. It sets the flag again once it is in,
// since the thread that left has cleared it, and the next would overlook it too.
enum { FLAG_BITS = 6 };
static struct {
    _Alignas(64) bool is_taken;
} flags[1 << FLAG_BITS];

static inline bool *flag_of(const void *lock)
{
    return &flags[hash_number((uintptr_t)lock, FLAG_BITS)].is_taken;
}

#define ENTER(name, lock)                                                                          \
    STAND_IN(name, (Word a, Word b, Word c, Word d))                                               \
    {                                                                                              \
        const void *taker = __builtin_return_address(0);                                           \
        bool *flag = flag_of(lock);                                                                \
        contention_note_taker(lock, taker);                                                        \
        if (!__atomic_load_n(flag, __ATOMIC_RELAXED) && !contention_is_possible(lock)) {           \
            __atomic_store_n(flag, true, __ATOMIC_RELAXED);                                        \
            NEXT(name)(a, b, c, d);                                                                \
        } else {                                                                                   \
            wait_for(lock, LOCK_CRITICAL, taker, PROFWRAP_HERE, NEXT(name), a, b, c, d);           \
        }                                                                                          \
        __atomic_store_n(flag, true, __ATOMIC_RELAXED);                                            \
        return 0;                                                                                  \
    }
#define LEAVE(name, lock)                                                                          \
    STAND_IN(name, (Word a, Word b, Word c))                                                       \
    {                                                                                              \
        __atomic_store_n(flag_of(lock), false, __ATOMIC_RELAXED);                                  \
        return release_lock(lock, NEXT(name), a, b, c);                                            \
    }

// libgomp's own locks for these are out of reach, so these stand for them.
static char unnamed_critical, atomic_update;

ENTER(GOMP_critical_start, &unnamed_critical)
LEAVE(GOMP_critical_end, &unnamed_critical)
ENTER(GOMP_atomic_start, &atomic_update)
LEAVE(GOMP_atomic_end, &atomic_update)
ENTER(GOMP_critical_name_start, (void *)a)
LEAVE(GOMP_critical_name_end, (void *)a)
ENTER(__kmpc_critical, (void *)c)
ENTER(__kmpc_critical_with_hint, (void *)c)
LEAVE(__kmpc_end_critical, (void *)c)

// ---- Rebinding

#define FOR_EACH_ENTRY(each)                                                                       \
    for (EntryPoint *each = __start_profwrap_openmp; each < __stop_profwrap_openmp; each++)

static const struct link_map *file_at(uintptr_t address)
{
    LoadedFile file;
    return loaded_file_at(address, &file) ? file.map : NULL;
}

static void adopt_library(const struct link_map *library)
{
    FOR_EACH_ENTRY(entry)
    entry->real = (Function *)dynamic_definition(library, entry->name);
    if (!NEXT(__kmp_invoke_microtask))
        NEXT(__kmpc_fork_call) = NULL;
}

// Whether the program was still starting. The loader then searches the files in their order.
static bool is_first_time = true;

// The file to which a slot leads, or will once it is bound; NULL if there is no telling.
static const struct link_map *slot_target(const char *name, const uintptr_t *slot)
{
    const struct link_map *target = file_at(*slot), *first = NULL;
    if (target != file_at((uintptr_t)slot))
        return target;
    for (const struct link_map *each = loaded_files_first(); each; each = each->l_next) {
        if (!dynamic_definition(each, name))
            continue;
        if (first || is_first_time)
            return first ? NULL : each;
        first = each;
    }
    return first;
}

static uintptr_t choose_stand_in(const char *name, const uintptr_t *slot)
{
    if (strncmp(name, "GOMP_", 5) != 0 && strncmp(name, "omp_", 4) != 0 &&
        strncmp(name, "__kmpc_", 7) != 0)
        return 0;
    FOR_EACH_ENTRY(entry)
    {
        const struct link_map *target =
            entry->own && !strcmp(entry->name, name) ? slot_target(name, slot) : NULL;
        if (target && !NEXT(omp_get_num_threads) &&
            dynamic_definition(target, "omp_get_num_threads"))
            adopt_library(target);
        if (target && entry->real && dynamic_definition(target, name) == (uintptr_t)entry->real)
            return (uintptr_t)entry->own;
    }
    return 0;
}

static int read_loads(struct dl_phdr_info *file, size_t size, void *loads)
{
    (void)size;
    *(uint64_t *)loads = file->dlpi_adds;
    return 1;
}

static void rebind(void)
{
    static uint64_t loads_seen;
    uint64_t loads = 0;
    dl_iterate_phdr(read_loads, &loads);
    bool may_have_openmp = false;
    for (const struct link_map *each = loaded_files_first(); each; each = each->l_next)
        may_have_openmp |= strstr(each->l_name, "omp") != NULL;
    if (may_have_openmp && loads != loads_seen)
        host_rebind_slots(choose_stand_in);
    loads_seen = loads;
    is_first_time = false;
}

SOURCE(openmp, .loaded = rebind);
