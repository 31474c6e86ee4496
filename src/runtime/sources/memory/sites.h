// Counting each allocation at its call site, in a few instructions. Now and then one is sampled, to
// see how long its block lives, and more seldom its whole stack is walked.
//
// Where a library calls malloc, as for `new` or strdup, the site tells where that function keeps
// its return address. That leads to the next site, and so on up to the call in the user's code.
#pragma once

#include "runtime/sources/events.h"
#include "runtime/sources/memory/blocks.h"

// The frame of a function that is making a call.
typedef struct {
    uintptr_t return_address, sp, fp;
} Caller;

// In a function that has been called.
#define CALLER                                                                                     \
    ((Caller){(uintptr_t)__builtin_return_address(0), (uintptr_t)PROFWRAP_HERE,                    \
              *(const uintptr_t *)__builtin_frame_address(0)})

typedef struct {
    Record record;       // by the return addresses from malloc's to this one
    uint64_t bytes_left; // until the next sample
    uint64_t count;

    // Of a site in a library: its caller's frame, by the unwind rules.
    bool leads_on, cfa_is_from_fp, saves_fp;
    int32_t cfa_offset, return_offset, fp_offset;

    // Of any other.
    uintptr_t address;      // within the call; 0 if the user's code was not reached
    uint64_t bytes_granted; // all its bytes so far, and `bytes_left`
    struct Origin *origin;  // that of the latest walk, which gets what is not yet charged
    uint64_t charged_count, charged_bytes;
    uint64_t next_walk; // at this count
} Site;

// The calling thread's sites. NULL until it has one, and while its recorder is at work.
extern __thread const Table *thread_sites
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

static inline void site_follow(const Site *site, Caller *caller)
{
    caller->sp = (site->cfa_is_from_fp ? caller->fp : caller->sp) + site->cfa_offset;
    caller->return_address = *(const uintptr_t *)(caller->sp + site->return_offset);
    if (site->saves_fp)
        caller->fp = *(const uintptr_t *)(caller->sp + site->fp_offset);
}

// Counts an allocation that is about to be made. If it returns false, it has not: pass the result
// to sites_note.
static inline bool sites_count(Caller caller, size_t size)
{
    const Table *sites = thread_sites;
    if (!sites)
        return false;
    uint64_t key = caller.return_address;
    for (Site *site; (site = records_look_up(sites, key));) {
        if (__builtin_expect(size < site->bytes_left, 1)) {
            site->bytes_left -= size;
            site->count++;
            return true;
        }
        if (!site->leads_on)
            break;
        site_follow(site, &caller);
        key = key_with(key, caller.return_address);
    }
    return false;
}

// Counts an allocation that has been made, unless `block` is NULL, and returns that.
void *sites_note(void *block, size_t size, const Caller *caller);

// For a block that was to be freed by realloc, which failed.
void sites_restore(const void *block, BlockSample sample);

// Another allocator than libc's is in use, and no counts will be written.
void sites_give_up(void);
