#include "runtime/sources/events.h"

#include "runtime/record/frames.h"

#include <errno.h>

void *records_add(Table *records, Arena *arena, const void *record, size_t size)
{
    Record *copy = arena_allocate(arena, size);
    if (!copy)
        return NULL;
    // memcpy may be the program's own.
    for (size_t i = 0; i < size; i++)
        ((volatile char *)copy)[i] = ((const char *)record)[i];
    return table_add(records, arena, &copy->entry, key_hash(copy->key)) ? copy : NULL;
}

void *event_storage(const void *key, size_t size)
{
    Thread *thread = process.has_stepped_aside ? NULL : thread_current();
    void *storage = thread ? thread_find_data(thread, key) : NULL;
    if (thread && !storage && frames_claim(call_position(PROFWRAP_HERE))) {
        storage = thread_make_data(thread, key, size);
        frames_release(thread);
    }
    return storage;
}

const Stack *event_stack(void *here)
{
    Thread *thread = frames_claim(call_position(PROFWRAP_HERE));
    if (!thread)
        return NULL;
    int saved_errno = errno;
    const Stack *stack = stacks_take_here(thread, (uintptr_t)here - 8, 0);
    frames_forget_deferred(thread);
    errno = saved_errno;
    frames_release(thread);
    return stack;
}

FileAddress file_address(uintptr_t address)
{
    const Module *module = modules_find(address);
    return module ? (FileAddress){module->number, address - module->bias}
                  : (FileAddress){PROFILE_NONE, address};
}
