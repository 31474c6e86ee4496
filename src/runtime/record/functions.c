#include "runtime/record/functions.h"

#include "runtime/base/process.h"
#include "runtime/base/vectors.h"
#include "runtime/code/rooms.h"
#include "runtime/code/walk.h"

// Timing a call costs about 60 ns, so from this length on it adds a third of a percent at most.
#define LONG_CALL_TICKS (20 * NOMINAL_TICKS_PER_US)
// A function that is called less often than this is not worth its exact paths and times.
#define RARE_CALL_TICKS (5000 * NOMINAL_TICKS_PER_US)

// Changing a function's code costs as much as about a hundred timed calls.
enum { FEWEST_CALLS = 100, FIRST_CALLS = 2000, HALVING_FUNCTIONS = 8 };

// Around a nested function's entry hook, GCC pushes and pops %r10. These are the pop's two bytes.
enum { POP_STATIC_CHAIN = 0x5a41 };

Function *function_buckets[1 << FUNCTION_BUCKET_BITS];
static uint32_t short_functions;

// The first hot functions get about 2,000 calls, so that a small run is exact throughout. Later
// ones get fewer, so that the sum stays within a few milliseconds in a large program.
static uint64_t calls_to_be_hot(void)
{
    uint32_t halvings = short_functions / HALVING_FUNCTIONS;
    return FEWEST_CALLS + (halvings < 16 ? FIRST_CALLS >> halvings : 0) +
           elapsed(process.start.ticks, clock_ticks()) / RARE_CALL_TICKS;
}

void function_judge(Function *function)
{
    uint64_t calls = function->calls, needed = calls_to_be_hot();
    if (calls < needed) {
        function->calls_to_judge = needed < calls + FEWEST_CALLS ? needed : calls + FEWEST_CALLS;
        return;
    }
    FunctionState timed = FUNCTION_TIMED;
    if (function->ticks < calls * LONG_CALL_TICKS &&
        __atomic_compare_exchange_n(&function->state, &timed, FUNCTION_PROVED_SHORT, false,
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        short_functions++;
    function->calls = function->ticks = 0;
    function->calls_to_judge = FEWEST_CALLS;
}

typedef struct {
    Function *function;
    uintptr_t site;
} FirstCall;

static void describe(void *argument)
{
    const FirstCall *call = argument;
    Function *function = call->function;
    const Module *module = function->module;
    const uint8_t *site = (const uint8_t *)call->site;
    function->start = walk_function_at(call->site - 1);
    // The address that -finstrument-functions gives may be that of a PLT entry in another file.
    bool is_inside = function->key >= module->begin && function->key < module->end;
    function->address = is_inside ? function->key : call->site - 1;
    const uint8_t *entry = function->start ? skip_endbr64((const uint8_t *)function->start) : NULL;
    if (function->key == call->site) {
        function->address = call->site - 1;
        function->pushed = *(const UnalignedUint16 *)site == POP_STATIC_CHAIN ? 8 : 0;
        // clang's no-ops are still there, so no exit hook would stop the clock.
        if (entry && site == entry + ROOM_SIZE)
            function->state = FUNCTION_UNTIMED;
    } else if (module->entry_hook && entry && room_is_at(entry)) {
        function->state = FUNCTION_DOUBLED;
    }
}

Function *functions_add(Arena *arena, uintptr_t key, uintptr_t site, const Module *module)
{
    Function *function = arena_allocate(arena, sizeof *function);
    if (!function)
        return NULL;
    function->key = key;
    function->module = module;
    function->calls_to_judge = FEWEST_CALLS;
    call_keeping_vectors(describe, &(FirstCall){function, site});
    Function **bucket = &function_buckets[hash_number(key, FUNCTION_BUCKET_BITS)];
    for (;;) {
        function->next_in_bucket = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
        Function *rival = functions_find(key, module);
        if (rival)
            return rival;
        if (__atomic_compare_exchange_n(bucket, &function->next_in_bucket, function, false,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return function;
    }
}
