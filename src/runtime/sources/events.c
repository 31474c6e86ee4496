#include "runtime/sources/events.h"

#include "runtime/code/instructions.h"
#include "runtime/code/walk.h"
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

uintptr_t event_function(uintptr_t return_address)
{
    LoadedFile file;
    Branch call;
    if (!loaded_file_at(return_address - 1, &file))
        return 0;
    AddressRange code = loaded_file_segment(&file, return_address - 1, PF_X);
    if (!instruction_call_before(code, return_address, &call) || (!call.target && !call.slot))
        return 0;
    if (call.slot || instruction_stub_slot(code, call.target))
        return walk_function_at(return_address - 1);
    return walk_function_at(call.target) == call.target ? call.target : 0;
}
