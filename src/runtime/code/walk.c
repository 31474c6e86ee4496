#include "runtime/code/walk.h"

#include "runtime/base/arena.h"
#include "runtime/base/hash.h"
#include "runtime/base/sanitizer.h"
#include "runtime/code/instructions.h"
#include "runtime/code/registers.h"

_Static_assert(sizeof(WalkCache) <= 16 << 10, "each thread has one");

static unsigned generation;

void walk_forget(void)
{
    __atomic_add_fetch(&generation, 1, __ATOMIC_RELAXED);
}

uintptr_t walk_function_at(uintptr_t pc)
{
    LoadedFile file;
    return loaded_file_at(pc, &file) ? unwind_rules_find(&file, pc, NULL).begin : 0;
}

#ifdef REGISTERS_ARE_UNKNOWN

size_t walk_stack(WalkCache *cache, const ucontext_t *context, WalkFrame *frames, size_t capacity,
                  bool *is_whole)
{
    (void)cache, (void)context, (void)frames, (void)capacity;
    *is_whole = false;
    return 0;
}

#else

enum {
    // OpenBLAS's kernels keep some 30 KB on the stack, of which their tables say nothing.
    LONGEST_SCAN = 64 << 10,
    // A chain of callers this long is believed without following it to the outermost frame.
    CONVINCING_CHAIN = 64,
    SHORTEST_CHAIN = 2,
    MOST_TRIAL_STEPS = 2048, // in one walk
    ADDRESS_BITS = 48,
};

typedef struct {
    WalkCache *cache;
    StackReader stack;
    const ucontext_t *given;
    unsigned trial_steps;
} Walk;

// One frame.
typedef struct {
    CodePoint point;
    uintptr_t sp, fp, base;
    uintptr_t context; // the ucontext_t with all its registers if it was interrupted, or else 0
} Cursor;

typedef enum {
    STEP_DONE,
    STEP_FAILED,
    STEP_OUTERMOST,
    STEP_COROUTINE_END, // the return address was planted, as by makecontext
} Step;

// ---- What is at an address

static CodePoint *cache_set(WalkCache *cache, uintptr_t pc)
{
    return cache->points[hash_number(pc, 32) * WALK_CACHE_SETS >> 32];
}

// A signal handler may use the cache at any moment in between.
static void cache_add(WalkCache *cache, const CodePoint *point)
{
    CodePoint *set = cache_set(cache, point->pc), copy = *point;
    unsigned write = ++cache->writes;
    CodePoint *entry = &set[!set[0].pc ? 0 : !set[1].pc ? 1 : hash_number(write, 1)];
    entry->pc = copy.pc = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *entry = copy;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    entry->pc = cache->writes == write ? point->pc : 0;
}

static void cache_refresh(WalkCache *cache)
{
    unsigned current = __atomic_load_n(&generation, __ATOMIC_RELAXED);
    if (cache->generation == current)
        return;
    for (unsigned set = 0; set < WALK_CACHE_SETS; set++)
        for (unsigned way = 0; way < WALK_CACHE_WAYS; way++)
            cache->points[set][way].pc = 0;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    cache->generation = current;
}

// An emulator keeps its signal trampoline at the start of a page that belongs to no file.
static bool is_emulated_signal_return(uintptr_t pc)
{
    uintptr_t page = pc + 1;
    return page % SMALLEST_PAGE == 0 && page_is_readable(page) &&
           instruction_is_signal_return((AddressRange){page, page + SMALLEST_PAGE}, pc);
}

static __attribute__((noinline)) void describe_anew(WalkCache *cache, uintptr_t pc,
                                                    CodePoint *point)
{
    *point = (CodePoint){.pc = pc, .rules.cfa_register = NO_REGISTER};
    LoadedFile file;
    AddressRange code = {0, 0};
    if (loaded_file_at(pc, &file))
        code = loaded_file_segment(&file, pc, PF_X);
    if (code.end) {
        Branch call;
        point->file = file.map;
        point->function = unwind_rules_find(&file, pc, &point->rules).begin;
        point->is_call = instruction_call_before(code, pc + 1, &call);
        point->is_signal_return = instruction_is_signal_return(code, pc);
    } else {
        point->is_signal_return = HAS_LINK_REGISTER && is_emulated_signal_return(pc);
    }
    // Elsewhere a library may yet be loaded.
    if (point->file || point->is_signal_return)
        cache_add(cache, point);
}

static inline void describe(WalkCache *cache, uintptr_t pc, CodePoint *point)
{
    const CodePoint *set = cache_set(cache, pc), *entry = &set[set[0].pc != pc];
    unsigned writes = cache->writes;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *point = *entry;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (point->pc != pc || !pc || cache->writes != writes)
        describe_anew(cache, pc, point);
}

// False if the word cannot be a return address.
static inline bool describe_return(Walk *walk, uintptr_t word, CodePoint *point)
{
    uintptr_t address = without_signature(word);
    if (address < SMALLEST_PAGE || address >> ADDRESS_BITS)
        return false;
    describe(walk->cache, address - 1, point);
    return point->is_call || point->is_signal_return;
}

// ---- One step by the tables

static bool read_context(Walk *walk, uintptr_t context, unsigned number, uintptr_t *value)
{
    if (!context || number > REGISTER_PC)
        return false;
    if (context != (uintptr_t)walk->given)
        return stack_read(&walk->stack, context + register_offset(number), value);
    *value = *(const uintptr_t *)(context + register_offset(number));
    return true;
}

static bool enter_context(Walk *walk, uintptr_t context, Cursor *cursor)
{
    uintptr_t pc;
    if (!read_context(walk, context, REGISTER_PC, &pc) ||
        !read_context(walk, context, REGISTER_SP, &cursor->sp) ||
        !read_context(walk, context, REGISTER_FP, &cursor->fp) ||
        !read_context(walk, context, REGISTER_BASE, &cursor->base))
        return false;
    cursor->context = context;
    describe(walk->cache, pc, &cursor->point);
    own_stack_extend(&walk->cache->stack, cursor->sp);
    walk->stack.own = walk->cache->stack.known;
    return true;
}

static inline bool find_cfa(Walk *walk, const Cursor *at, uintptr_t *cfa)
{
    const UnwindRules *rules = &at->point.rules;
    if (rules->cfa_register == REGISTER_SP)
        *cfa = at->sp;
    else if (rules->cfa_register == REGISTER_FP)
        *cfa = at->fp;
    else if (rules->cfa_register == REGISTER_BASE)
        *cfa = at->base;
    else if (!read_context(walk, at->context, rules->cfa_register, cfa))
        return false;
    *cfa += rules->cfa_offset;
    if (rules->cfa_is_stored) {
        if (!stack_read(&walk->stack, *cfa, cfa))
            return false;
        *cfa += rules->cfa_addend;
    }
    // Only an interrupted function can have nothing on the stack, so each walk ends.
    return *cfa > at->sp || (*cfa == at->sp && at->context);
}

// Leaves `value` alone unless the rules say where the caller's is.
static inline bool restore(Walk *walk, const Cursor *at, uintptr_t cfa, SavedRegister saved,
                           uintptr_t *value)
{
    SavedPlace place = at->point.rules.places[saved];
    int32_t offset = at->point.rules.offsets[saved];
    // GCC's rules go on naming a slot that the epilogue has popped, and a call from there, as of
    // the exit hook, overwrites it. The register holds the caller's value again.
    if (place == PLACE_FROM_CFA && saved != SAVED_RETURN && !at->context && cfa + offset < at->sp)
        return true;
    if (place == PLACE_FROM_CFA || place == PLACE_FROM_FP)
        return stack_read(&walk->stack, (place == PLACE_FROM_CFA ? cfa : at->fp) + offset, value);
    if (place == PLACE_REGISTER)
        return read_context(walk, at->context, offset, value);
    return HAS_LINK_REGISTER && saved == SAVED_RETURN && place == PLACE_UNCHANGED &&
           read_context(walk, at->context, REGISTER_RETURN, value);
}

// The exit hook removes its own call, while this thread and others have yet to return from it.
static __attribute__((noinline)) bool follows_removed_call(Walk *walk, uintptr_t return_address,
                                                           uintptr_t function, CodePoint *point)
{
    LoadedFile file;
    if (!function || !loaded_file_at(function, &file) ||
        !instruction_removed_call_before(loaded_file_segment(&file, function, PF_X), return_address,
                                         function))
        return false;
    describe(walk->cache, return_address - 1, point);
    return true;
}

// Moves to the caller, whose `sp` is this frame's CFA. Otherwise the cursor stays.
static inline Step step(Walk *walk, Cursor *at)
{
    if (at->point.rules.places[SAVED_RETURN] == PLACE_NOWHERE)
        return STEP_OUTERMOST;
    uintptr_t cfa, return_address, fp = at->fp, base = at->base;
    if (!find_cfa(walk, at, &cfa) || !restore(walk, at, cfa, SAVED_RETURN, &return_address))
        return STEP_FAILED;
    CodePoint caller;
    caller.file = NULL;
    if (!describe_return(walk, return_address, &caller) &&
        !follows_removed_call(walk, return_address, at->point.function, &caller)) {
        // A coroutine's stack may be an array on the thread's own. Wrong tables can lead to a
        // pointer to a function there too, but hardly to one in another file; a scan can.
        bool may_be_coroutine = !range_holds(walk->stack.own, at->sp, 1) ||
                                (!walk->trial_steps && caller.file != at->point.file);
        bool is_planted = !at->context && may_be_coroutine && return_address &&
                          walk_function_at(return_address) == return_address;
        return is_planted ? STEP_COROUTINE_END : STEP_FAILED;
    }
    restore(walk, at, cfa, SAVED_FP, &fp);
    restore(walk, at, cfa, SAVED_BASE, &base);
    *at = (Cursor){.point = caller, .sp = cfa, .fp = fp, .base = base};
    return STEP_DONE;
}

// ---- Where the tables fail

// How far the tables lead from a frame that may be the lost one's caller.
typedef struct {
    unsigned length;
    bool is_convincing;
    bool has_used_fp; // so another frame pointer might lead further
    // Return addresses whose call names another function than the one that is to return there. That
    // is a tail call, or the place where old frames join the live ones.
    unsigned doubts;
    uintptr_t last_doubt; // its slot
    bool has_raised_top;  // its outermost frame lies above all that were seen before
} Chain;

static bool may_have_called(const CodePoint *caller, uintptr_t function)
{
    LoadedFile file;
    Branch call;
    if (!loaded_file_at(caller->pc, &file))
        return true;
    AddressRange code = loaded_file_segment(&file, caller->pc, PF_X);
    return !instruction_call_before(code, caller->pc + 1, &call) || !call.target ||
           call.target == function || instruction_stub_slot(code, call.target);
}

// Whether the call is made in this file, or through a GOT slot that leads into it.
static __attribute__((noinline)) bool leads_into(const CodePoint *caller, const void *entered)
{
    LoadedFile file;
    Branch call;
    if (!entered || entered == caller->file || !loaded_file_at(caller->pc, &file))
        return true;
    AddressRange code = loaded_file_segment(&file, caller->pc, PF_X);
    if (!instruction_call_before(code, caller->pc + 1, &call))
        return false;
    uintptr_t slot = call.target ? instruction_stub_slot(code, call.target) : call.slot;
    return range_holds(loaded_file_segment(&file, slot, 0), slot, sizeof slot) &&
           loaded_file_at(*(const uintptr_t *)slot, &file) && file.map == entered;
}

// An old copy of the outermost frame's return address ends a chain too, but lower on the stack.
// Returns how this end compares with the highest so far.
static int compare_top(Walk *walk, const Cursor *outermost)
{
    uintptr_t known = walk->cache->outermost_sp;
    if (!range_holds(walk->stack.own, outermost->sp, 1) || outermost->sp == known)
        return 0;
    if (outermost->sp < known)
        return -1;
    walk->cache->outermost_sp = outermost->sp;
    return 1;
}

// A stack is full of return addresses from calls that have ended, and of old signal frames. The
// chain of callers from those breaks off where later calls have overwritten it.
static __attribute__((noinline)) Chain follow(Walk *walk, Cursor at)
{
    Chain chain = {0};
    while (!at.point.is_signal_return && walk->trial_steps++ < MOST_TRIAL_STEPS) {
        uintptr_t function = at.point.function;
        chain.has_used_fp |= at.point.rules.cfa_register == REGISTER_FP;
        Step result = step(walk, &at);
        int top = result == STEP_OUTERMOST ? compare_top(walk, &at) : 0;
        if (result == STEP_FAILED || top < 0)
            break;
        chain.has_raised_top = top > 0;
        if (result == STEP_DONE && !may_have_called(&at.point, function)) {
            chain.doubts++;
            chain.last_doubt = at.sp - sizeof at.sp;
        }
        if (result != STEP_DONE || ++chain.length == CONVINCING_CHAIN) {
            chain.is_convincing = chain.length >= SHORTEST_CHAIN;
            break;
        }
    }
    return chain;
}

// On aarch64 a return address may lie anywhere in a frame, and so says nothing of the stack
// pointer. But the frame pointer points at the place where its own old value is saved.
static Chain follow_by_fp(Walk *walk, Cursor *candidate)
{
    const UnwindRules *rules = &candidate->point.rules;
    if (rules->cfa_register == REGISTER_SP && rules->places[SAVED_FP] == PLACE_FROM_CFA &&
        HAS_LINK_REGISTER) {
        uintptr_t sp = candidate->fp - rules->offsets[SAVED_FP] - rules->cfa_offset;
        if (sp < candidate->sp)
            return (Chain){0};
        candidate->sp = sp;
    }
    return follow(walk, *candidate);
}

// The lost function may have left the frame pointer alone, or saved it beneath the return address.
static Chain follow_slot(Walk *walk, uintptr_t slot, Cursor *candidate)
{
    Chain first = HAS_LINK_REGISTER ? (Chain){.has_used_fp = true} : follow(walk, *candidate);
    for (unsigned i = 1; i <= FP_SLOTS && first.has_used_fp && !first.is_convincing; i++) {
        Cursor other = *candidate;
        if (!stack_read(&walk->stack, slot - i * sizeof slot, &other.fp) || other.fp < other.sp)
            continue;
        Chain chain = follow_by_fp(walk, &other);
        if (chain.is_convincing || chain.length > first.length) {
            *candidate = other;
            first = chain;
            first.has_used_fp = true;
        }
    }
    return first;
}

// A PLT stub or a leaf function on aarch64, which has not saved its return address.
static bool recover_by_link(Walk *walk, Cursor *at)
{
    uintptr_t word;
    Cursor candidate = {.sp = at->sp, .fp = at->fp, .base = at->base};
    if (!read_context(walk, at->context, REGISTER_RETURN, &word) ||
        !describe_return(walk, word, &candidate.point) ||
        !(follow(walk, candidate).is_convincing || follow_by_fp(walk, &candidate).is_convincing))
        return false;
    *at = candidate;
    return true;
}

// Whether the candidate is one of the callers of `frame`, which is moved up towards it.
static __attribute__((noinline)) bool is_among_callers(Walk *walk, Cursor *frame,
                                                       const Cursor *candidate)
{
    while (frame->sp < candidate->sp && step(walk, frame) == STEP_DONE)
        ;
    return frame->point.pc == candidate->point.pc &&
           (HAS_LINK_REGISTER || frame->sp == candidate->sp);
}

static bool is_better(Chain chain, Chain best, bool best_hangs_on_fp)
{
    if (!best.is_convincing || chain.has_raised_top)
        return chain.is_convincing || chain.length > best.length;
    // With a live frame pointer any old copy of a return address convinces; the real one is nearer.
    return chain.is_convincing &&
           (chain.doubts < best.doubts || (chain.doubts == best.doubts && best_hangs_on_fp));
}

// Takes the first convincing return address on the stack, unless a later one leaves less doubt; or
// else the one that leads furthest.
static bool recover_by_scan(Walk *walk, Cursor *at)
{
    uintptr_t start = at->sp & -sizeof start, end = start + LONGEST_SCAN, word;
    if (range_holds(walk->stack.own, start, 1) && end > walk->stack.own.end)
        end = walk->stack.own.end;
    const uintptr_t fp = at->fp, base = at->base;
    const void *lost_file = at->point.file;
    Chain best = {.length = SHORTEST_CHAIN - 1};
    Cursor candidate, on_best;
    bool hangs_on_fp = false, lacks_way_in = false;
    for (uintptr_t slot = start; slot < end && walk->trial_steps < MOST_TRIAL_STEPS &&
                                 stack_read(&walk->stack, slot, &word);
         slot += sizeof word) {
        if (!describe_return(walk, word, &candidate.point))
            continue;
        candidate = (Cursor){candidate.point, .sp = slot + sizeof word, .fp = fp, .base = base};
        if (best.length >= SHORTEST_CHAIN && is_among_callers(walk, &on_best, &candidate) &&
            !(lacks_way_in && leads_into(&candidate.point, lost_file)))
            continue;
        Chain chain = follow_slot(walk, slot, &candidate);
        // A whole chain can outlive its calls, as that of lazy binding does in a large frame. So
        // one that has no known way into the lost file serves only if nothing better is found.
        bool is_astray = chain.is_convincing && !leads_into(&candidate.point, lost_file);
        chain.is_convincing &= !is_astray;
        if (!is_better(chain, best, hangs_on_fp))
            continue;
        best = chain;
        lacks_way_in = is_astray;
        *at = on_best = candidate;
        hangs_on_fp = at->point.rules.cfa_register == REGISTER_FP && slot != start;
        if (best.is_convincing && !best.has_raised_top) {
            uintptr_t limit = hangs_on_fp && !best.doubts ? at->fp : best.last_doubt;
            end = limit < end ? limit : end;
        }
    }
    return best.length >= SHORTEST_CHAIN;
}

// Moves to the nearest caller that can be found. Sets `is_gap` unless that is the direct one.
static __attribute__((noinline)) bool recover(Walk *walk, Cursor *at, bool *is_gap)
{
    if (HAS_LINK_REGISTER && recover_by_link(walk, at))
        return true;
    uintptr_t sp_after_leaf = at->context && !HAS_LINK_REGISTER ? at->sp + sizeof at->sp : 0;
    // It looks at words that were never written.
    valgrind_change_silence(1);
    bool is_found = recover_by_scan(walk, at);
    valgrind_change_silence(-1);
    *is_gap = at->sp != sp_after_leaf;
    return is_found;
}

// On aarch64 wrong tables in a leaf function give the right caller, with a wrong stack pointer.
static __attribute__((noinline)) bool correct_sp(Walk *walk, Cursor *at)
{
    Cursor candidate = *at;
    if (at->context || !follow_by_fp(walk, &candidate).is_convincing || candidate.sp == at->sp)
        return false;
    at->sp = candidate.sp;
    return true;
}

// ---- The walk

static size_t walk_from(Walk *walk, Cursor *at, WalkFrame *frames, size_t capacity, bool *is_whole)
{
    bool is_gap = false;
    for (size_t count = 0; count < capacity;) {
        WalkFrame *frame = &frames[count++];
        *frame = (WalkFrame){.pc = at->point.pc,
                             .function = at->point.function,
                             .file = at->point.file,
                             .follows_gap = is_gap,
                             .is_signal_frame = at->point.is_signal_return};
        is_gap = false;
        Step result;
        if (frame->is_signal_frame) {
            if (!enter_context(walk, at->sp + SIGNAL_CONTEXT_OFFSET, at))
                return count;
        } else if ((result = step(walk, at)) != STEP_DONE) {
            // Where _start itself is interrupted, it has not yet pushed what it will.
            *is_whole = result == STEP_OUTERMOST && (count == 1 || compare_top(walk, at) >= 0);
            if (result != STEP_FAILED)
                return count;
            if (HAS_LINK_REGISTER && correct_sp(walk, at)) {
                is_gap = frames[--count].follows_gap;
                continue;
            }
            if (!recover(walk, at, &is_gap))
                return count;
        }
        frame->cfa = is_gap ? 0 : at->sp;
    }
    return capacity;
}

// Inlined, so that the one step leads to the caller of walk_stack.
__attribute__((always_inline)) static inline size_t walk_once(WalkCache *cache,
                                                              const ucontext_t *context,
                                                              WalkFrame *frames, size_t capacity,
                                                              bool *is_whole)
{
    Walk walk = {.cache = cache, .given = context};
    Cursor at = {.context = 0};
    *is_whole = false;
    cache_refresh(cache);
    if (context) {
        enter_context(&walk, (uintptr_t)context, &at);
    } else {
        Registers here = {0};
        registers_capture(&here);
        at = (Cursor){.sp = here.sp, .fp = here.fp, .base = here.base};
        describe(cache, here.pc, &at.point);
        own_stack_extend(&cache->stack, here.sp);
        walk.stack.own = cache->stack.known;
        if (step(&walk, &at) != STEP_DONE)
            return 0;
    }
    return walk_from(&walk, &at, frames, capacity, is_whole);
}

// Nothing tells us when a plain library is unloaded. If it comes back to the same addresses, the
// cache still has its old link_map, which has been freed.
static bool has_stale_file(const WalkFrame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        LoadedFile file;
        if (frames[i].file && (!i || frames[i].file != frames[i - 1].file) &&
            (!loaded_file_at(frames[i].pc, &file) || file.map != frames[i].file))
            return true;
    }
    return false;
}

__attribute__((noinline)) size_t walk_stack(WalkCache *cache, const ucontext_t *context,
                                            WalkFrame *frames, size_t capacity, bool *is_whole)
{
    for (bool is_fresh = false;; is_fresh = true) {
        size_t count = walk_once(cache, context, frames, capacity, is_whole);
        if (is_fresh || !has_stale_file(frames, count))
            return count;
        walk_forget();
    }
}

#endif
