// Each thread's own copies of the edge counters; format/counts_format.h tells how code finds them.
//
// Counters are dealt out from banks, each twice as large as the one before, so a few thread-local
// words serve any number of libraries. A thread maps its copy of a bank when it first counts.
#pragma once

#include "format/counts_format.h"

#include <stddef.h>

// A copy outlives its thread, and passes with its counts to the next one that has the same thread
// pointer. So memory grows with the threads that run at once, not with all that ever ran.
typedef struct BankCopy {
    void *thread_pointer;
    struct BankCopy *next;
    uint64_t counters[];
} BankCopy;

// Where one function's counters are in each copy of a bank. `copies` is NULL if they are in none.
typedef struct {
    BankCopy *_Atomic *copies;
    size_t first;
} BankRange;

// Makes room for a function's counters, and sets the place by which its code finds them. For one
// thread at a time.
BankRange banks_reserve(uint32_t count, BankPlace *place);

// Gives the calling thread a copy of each bank in use. Without memory, it goes on with locked adds.
void banks_claim(void);

#define FOR_EACH_COPY(copy_, range_)                                                               \
    for (BankCopy *copy_ = (range_).copies ? *(range_).copies : NULL; copy_; copy_ = copy_->next)

static inline uint64_t *bank_counters(BankCopy *copy, BankRange range)
{
    return copy->counters + range.first;
}
