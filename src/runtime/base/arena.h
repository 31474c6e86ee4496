// Memory for the runtime, straight from the kernel: malloc may be instrumented, or interrupted.
#pragma once

#include <stddef.h>

enum { SMALLEST_PAGE = 4096 };

// A zeroed arena is ready for use. It belongs to one thread, and is never freed.
typedef struct {
    char *next, *end;
    size_t last_block;
} Arena;

// Zeroed and aligned as by malloc; NULL when memory runs out.
void *arena_allocate(Arena *arena, size_t size);

// At most so many characters; "" when memory runs out.
const char *arena_copy_text(Arena *arena, const char *text, size_t longest);

// Zeroed pages that cost nothing until touched; NULL when memory runs out. errno is kept.
void *pages_map(size_t size);
void pages_unmap(void *pages, size_t size);
