#include "runtime/sources/counts/banks.h"

#include "runtime/base/arena.h"

#include <stdatomic.h>
#include <stdbool.h>

enum { BANKS = 16, FIRST_BANK_SIZE = 32 << 10 };

// It is added to both the thread's word and the offset, so that their sum carries.
#define HIGH_BIT (~(UINTPTR_MAX >> 1))

static BankCopy *_Atomic copies[BANKS];
static _Thread_local uintptr_t own_counters[BANKS];
static _Atomic unsigned latest_bank;

static size_t bank_size(unsigned bank)
{
    return (size_t)FIRST_BANK_SIZE << bank;
}

BankRange banks_reserve(uint32_t count, BankPlace *place)
{
    static size_t used; // counters of the latest bank
    while (sizeof(BankCopy) + (used + count) * sizeof(uint64_t) > bank_size(latest_bank)) {
        if (latest_bank + 1 == BANKS)
            return (BankRange){0};
        latest_bank++;
        used = 0;
    }
    BankRange range = {&copies[latest_bank], used};
    used += count;
    place->slot = (intptr_t)&own_counters[latest_bank] - (intptr_t)__builtin_thread_pointer();
    place->offset = HIGH_BIT + range.first * sizeof(uint64_t);
    return range;
}

static BankCopy *find_or_map(unsigned bank)
{
    BankCopy *copy = copies[bank];
    while (copy && copy->thread_pointer != __builtin_thread_pointer())
        copy = copy->next;
    if (copy || !(copy = pages_map(bank_size(bank))))
        return copy;
    copy->thread_pointer = __builtin_thread_pointer();
    while (!atomic_compare_exchange_weak(&copies[bank], &copy->next, copy))
        continue;
    return copy;
}

void banks_claim(void)
{
    static _Atomic bool out_of_memory;
    for (unsigned bank = 0; bank <= latest_bank && !out_of_memory; bank++) {
        if (own_counters[bank])
            continue;
        BankCopy *copy = find_or_map(bank);
        if (copy)
            own_counters[bank] = HIGH_BIT + (uintptr_t)copy->counters;
        else
            out_of_memory = true;
    }
}
