/* Marks functions and regions once, for whichever profiler prof-wrap or prof-adapt builds with.
 * In any other build the marks compile to nothing, so a project may keep a copy of this file.
 *
 *     PROFWRAP_FUNCTION();       this function, until it returns
 *     PROFWRAP_SCOPE("name");    from here to the end of the block
 *     PROFWRAP_BEGIN("name");    from here...
 *     PROFWRAP_END("name");      ...to here, in the same function
 *
 * The first two are declarations. Regions must nest. See profwrap(3). */
#ifndef PROFWRAP_H
#define PROFWRAP_H

#define PROFWRAP_PASTE_(a, b) a##b
#define PROFWRAP_JOIN_(a, b) PROFWRAP_PASTE_(a, b)
#ifdef __COUNTER__
#define PROFWRAP_UNIQUE_ PROFWRAP_JOIN_(profwrap_scope_, __COUNTER__)
#else
#define PROFWRAP_UNIQUE_ PROFWRAP_JOIN_(profwrap_scope_, __LINE__)
#endif

#if defined PROFWRAP_WITH_BUILTIN || defined PROFWRAP_WITH_SCOREP || defined PROFWRAP_WITH_DLIO || \
    defined PROFWRAP_WITH_TAU || defined PROFWRAP_WITH_CALIPER

/* Each profiler's functions are declared under names of ours. Their own headers need C++17, or
 * claim common names such as finalize(), and can still be included beside this one. */
#define PROFWRAP_IS_(symbol) __asm__(#symbol) __attribute__((__visibility__("default")))
#define PROFWRAP_INLINE_                                                                           \
    static __inline__ __attribute__((__always_inline__, __no_instrument_function__, __unused__))

#if defined PROFWRAP_WITH_BUILTIN

/* Weak, so that a plain link of these objects still works. */
void profwrap_open_(const char *) PROFWRAP_IS_(profwrap_region_begin) __attribute__((__weak__));
void profwrap_close_(const char *) PROFWRAP_IS_(profwrap_region_close) __attribute__((__weak__));
#define PROFWRAP_BEGIN(name) (profwrap_open_ ? profwrap_open_(name) : (void)0)
#define PROFWRAP_END(name) (profwrap_close_ ? profwrap_close_(name) : (void)0)

#elif defined PROFWRAP_WITH_SCOREP

void profwrap_open_(const char *name, unsigned type, const char *file, unsigned line)
    PROFWRAP_IS_(SCOREP_User_RegionByNameBegin);
void profwrap_close_(const char *) PROFWRAP_IS_(SCOREP_User_RegionByNameEnd);
#define PROFWRAP_BEGIN(name) profwrap_open_(name, 0, "", 0)

#elif defined PROFWRAP_WITH_TAU

void profwrap_open_(const char *) PROFWRAP_IS_(Tau_start);
void profwrap_close_(const char *) PROFWRAP_IS_(Tau_stop);

#elif defined PROFWRAP_WITH_CALIPER

void profwrap_open_(const char *) PROFWRAP_IS_(cali_begin_region);
void profwrap_close_(const char *) PROFWRAP_IS_(cali_end_region);

#else

/* DLIO Profiler and DFTracer, which alone reads the third argument. A region ends by its handle,
 * and they keep the name's address until then: so each thread has a stack of both. */
void *profwrap_start_(const char *name, const char *category, int type)
    PROFWRAP_IS_(initialize_region);
void profwrap_stop_(void *handle) PROFWRAP_IS_(finalize_region);

enum { PROFWRAP_MAX_DEPTH_ = 64, PROFWRAP_MAX_NAME_ = 120 };
struct profwrap_stack_ {
    unsigned long depth;
    void *handles[PROFWRAP_MAX_DEPTH_];
    char names[PROFWRAP_MAX_DEPTH_][PROFWRAP_MAX_NAME_];
};
extern __thread struct profwrap_stack_ profwrap_regions_;
__attribute__((__weak__)) __thread struct profwrap_stack_ profwrap_regions_;

PROFWRAP_INLINE_ void profwrap_open_(const char *profwrap_name)
{
    unsigned long profwrap_top = profwrap_regions_.depth++;
    if (profwrap_top < PROFWRAP_MAX_DEPTH_) {
        char *profwrap_copy = profwrap_regions_.names[profwrap_top];
        __builtin_strncpy(profwrap_copy, profwrap_name, PROFWRAP_MAX_NAME_ - 1);
        profwrap_regions_.handles[profwrap_top] = profwrap_start_(profwrap_copy, "C_APP", 0);
    }
}

PROFWRAP_INLINE_ void profwrap_close_(const char *profwrap_name)
{
    (void)profwrap_name;
    if (profwrap_regions_.depth && --profwrap_regions_.depth < PROFWRAP_MAX_DEPTH_)
        profwrap_stop_(profwrap_regions_.handles[profwrap_regions_.depth]);
}

#endif

#ifndef PROFWRAP_BEGIN
#define PROFWRAP_BEGIN(name) profwrap_open_(name)
#endif
#ifndef PROFWRAP_END
#define PROFWRAP_END(name) profwrap_close_(name)
#endif

PROFWRAP_INLINE_ const char *profwrap_enter_(const char *profwrap_name)
{
    PROFWRAP_BEGIN(profwrap_name);
    return profwrap_name;
}

PROFWRAP_INLINE_ void profwrap_leave_(const char *const *profwrap_name)
{
    PROFWRAP_END(*profwrap_name);
}

#define PROFWRAP_SCOPE(name)                                                                       \
    const char *const PROFWRAP_UNIQUE_ __attribute__((__cleanup__(profwrap_leave_), __unused__)) = \
        profwrap_enter_(name)
#define PROFWRAP_FUNCTION() PROFWRAP_SCOPE(__extension__ __func__)

#else

/* The name counts as used, and is not evaluated. */
#define PROFWRAP_BEGIN(name) ((void)sizeof((name)[0]))
#define PROFWRAP_END(name) ((void)sizeof((name)[0]))
#define PROFWRAP_SCOPE(name) enum { PROFWRAP_UNIQUE_ = sizeof((name)[0]) }
#define PROFWRAP_FUNCTION() PROFWRAP_SCOPE("")

#endif
#endif
