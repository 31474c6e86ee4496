// For sources that count events by their place in the program: a thread's records by key, the stack
// of an event, and addresses as the profile has them.
#pragma once

#include "runtime/record/stacks.h"

// The first member of each record in a Table.
typedef struct {
    Entry entry;
    uint64_t key;
} Record;

// Makes a key of several numbers, one at a time. Unequal ones all but never give the same key.
static inline uint64_t key_with(uint64_t key, uint64_t number)
{
    key *= UINT64_C(0x9e3779b97f4a7c15);
    return (key ^ key >> 29) + number;
}

static inline uint32_t key_hash(uint64_t key)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> 32;
}

// For a table that is not empty. NULL if there is no such record.
static inline void *records_look_up(const Table *records, uint64_t key)
{
    Entry *entry = table_bucket(records, key_hash(key));
    while (entry && __builtin_expect(((Record *)entry)->key != key, 0))
        entry = entry->next_in_bucket;
    return entry;
}

static inline void *records_find(const Table *records, uint64_t key)
{
    return records->size ? records_look_up(records, key) : NULL;
}

// Adds a copy of `record`, whose key is new. NULL when memory runs out.
void *records_add(Table *records, Arena *arena, const void *record, size_t size);

// For the writer.
#define FOR_EACH_RECORD(Type, each, records)                                                       \
    for (const Type *each = (const void *)__atomic_load_n(&(records)->first, __ATOMIC_ACQUIRE);    \
         each; each = (const void *)__atomic_load_n(&each->record.entry.next, __ATOMIC_ACQUIRE))

// The calling thread's storage under a key of the source's own; see thread_make_data. NULL if the
// thread is not recorded, or it cannot be made now.
void *event_storage(const void *key, size_t size);

// The stack from the caller of the function whose PROFWRAP_HERE this is. It takes 1 to 2 us, and
// leaves errno alone. NULL if the recorder is at work.
const Stack *event_stack(void *here);

static inline uint32_t stack_number(const Stack *stack)
{
    return stack ? stack->entry.index : PROFILE_NONE;
}

// Outside the user's files, `module` is PROFILE_NONE and the address stays as it is.
typedef struct {
    uint32_t module;
    uint64_t address;
} FileAddress;
FileAddress file_address(uintptr_t address);

// The first address of the function that made the call that returns here. One that ended in
// `return malloc(size)` has left no frame, but the call of it names it. 0 after a call by pointer.
uintptr_t event_function(uintptr_t return_address);
