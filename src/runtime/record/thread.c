#include "runtime/record/thread.h"

#include "runtime/base/files.h"

#include <stdio.h>

typedef struct ThreadData {
    struct ThreadData *next;
    const void *key;
    max_align_t content[];
} ThreadData;

__thread HookState hook_state;
Thread *all_threads;

void *thread_find_data(const Thread *thread, const void *key)
{
    ThreadData *data = __atomic_load_n(&thread->data, __ATOMIC_ACQUIRE);
    while (data && data->key != key)
        data = data->next;
    return data ? data->content : NULL;
}

void *thread_make_data(Thread *thread, const void *key, size_t size)
{
    void *content = thread_find_data(thread, key);
    ThreadData *data = content ? NULL : arena_allocate(&thread->arena, sizeof *data + size);
    if (!data)
        return content;
    data->next = thread->data;
    data->key = key;
    __atomic_store_n(&thread->data, data, __ATOMIC_RELEASE);
    return data->content;
}

void thread_read_name(const Thread *thread, char *name)
{
    char path[48];
    snprintf(path, sizeof path, "/proc/self/task/%d/comm", thread->tid);
    file_read_start(path, name, THREAD_NAME_SIZE);
    for (; *name; name++) {
        if (*name == '\n')
            *name = name[1] ? ' ' : '\0';
    }
}
