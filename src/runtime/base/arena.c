#include "runtime/base/arena.h"

#include "runtime/base/system_call.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_BLOCK = 32 << 10, LARGEST_BLOCK = 4 << 20 };

void *pages_map(size_t size)
{
    int saved_errno = errno;
    // MAP_STACK keeps huge pages away, which would make sparse use expensive.
    void *pages =
        (void *)system_call(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0L);
    errno = saved_errno;
    return pages == MAP_FAILED ? NULL : pages;
}

void pages_unmap(void *pages, size_t size)
{
    system_call(SYS_munmap, pages, size);
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = (size + 15) & ~(size_t)15;
    if (size > (size_t)(arena->end - arena->next)) {
        if (size > FIRST_BLOCK / 2)
            return pages_map(size);
        size_t block = arena->last_block ? 2 * arena->last_block : FIRST_BLOCK;
        block = block < LARGEST_BLOCK ? block : LARGEST_BLOCK;
        char *pages = pages_map(block);
        if (!pages)
            return NULL;
        arena->next = pages;
        arena->end = pages + block;
        arena->last_block = block;
    }
    arena->next += size;
    return arena->next - size;
}

const char *arena_copy_text(Arena *arena, const char *text, size_t longest)
{
    size_t length = 0;
    while (text[length] && length < longest)
        length++;
    char *copy = arena_allocate(arena, length + 1);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = text[i];
    return copy ? copy : "";
}
