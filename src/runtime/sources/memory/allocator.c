// Stands in for malloc's family. Blocks are libc's own, with nothing added to them, and the usual
// call ends in a jump, so that a sample finds libc directly beneath the user's function.
#include "runtime/base/interpose.h"
#include "runtime/base/source.h"
#include "runtime/code/dynamic.h"
#include "runtime/code/loaded_file.h"
#include "runtime/sources/memory/sites.h"

#include <gnu/libc-version.h>

// `arguments` are those of `name`, which gives a block of `size` bytes.
#define ALLOCATOR(name, parameters, arguments, size)                                               \
    INTERPOSE(void *, name, parameters)                                                            \
    {                                                                                              \
        if (sites_count(CALLER, size))                                                             \
            return REAL(name) arguments;                                                           \
        return note_##name(UNPACK arguments, CALLER);                                              \
    }                                                                                              \
    static __attribute__((noinline)) void *note_##name(UNPACK parameters, Caller caller)           \
    {                                                                                              \
        return sites_note(REAL(name) arguments, size, &caller);                                    \
    }
#define UNPACK(...) __VA_ARGS__

static void *note_malloc(size_t size, Caller caller);
static void *note_aligned_alloc(size_t alignment, size_t size, Caller caller);
static void *note_memalign(size_t alignment, size_t size, Caller caller);
static void *note_valloc(size_t size, Caller caller);
static void *note_pvalloc(size_t size, Caller caller);

ALLOCATOR(malloc, (size_t size), (size), size)
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(memalign, (size_t alignment, size_t size), (alignment, size), size)
ALLOCATOR(valloc, (size_t size), (size), size)
ALLOCATOR(pvalloc, (size_t size), (size), size)

INTERPOSE(void *, calloc, (size_t count, size_t each))
{
    size_t size;
    if (!__builtin_mul_overflow(count, each, &size) && sites_count(CALLER, size))
        return REAL(calloc)(count, each);
    // Before glibc 2.34 dlsym calls calloc, and copes if that fails.
    if (interpose_is_resolving && !interposer_calloc.next)
        return NULL;
    return sites_note(REAL(calloc)(count, each), size, &CALLER);
}

INTERPOSE(int, posix_memalign, (void **block, size_t alignment, size_t size))
{
    int error = REAL(posix_memalign)(block, alignment, size);
    if (!error && !sites_count(CALLER, size))
        sites_note(*block, size, &CALLER);
    return error;
}

// Counts as an allocation of the new size, as heaptrack and Valgrind count it.
INTERPOSE(void *, realloc, (void *old, size_t size))
{
    bool may_be_sampled = block_may_be_sampled(old);
    if (!may_be_sampled && size && sites_count(CALLER, size))
        return REAL(realloc)(old, size);
    BlockSample sample = may_be_sampled ? blocks_remove(old) : (BlockSample){0};
    void *block = REAL(realloc)(old, size);
    if (!block && size && sample.holding)
        sites_restore(old, sample);
    return sites_note(block, size, &CALLER);
}

static void free_slowly(void *block);

INTERPOSE(void, free, (void *block))
{
    if (__builtin_expect(block_may_be_sampled(block) || !interposer_free.next, 0))
        free_slowly(block);
    else
        REAL(free)(block);
}

static __attribute__((noinline)) void free_slowly(void *block)
{
    blocks_remove(block);
    // dlsym frees the text of its last error, also while it looks up `free`.
    if (interposer_free.next || !interpose_is_resolving)
        REAL(free)(block);
}

static const void *file_of(const void *address)
{
    LoadedFile file;
    return loaded_file_at((uintptr_t)address, &file) ? file.map : NULL;
}

// Another allocator has its own `new` and its own ways to free, so we would see only a part. If it
// comes before us, or libc does, we see nothing.
static void yield_to_others(void)
{
    const struct link_map *own = file_of(yield_to_others), *first = loaded_files_first();
    while (first && !dynamic_definition(first, "malloc"))
        first = first->l_next;
    if ((!first || first == own) && file_of(REAL(malloc)) == file_of(LIBC(gnu_get_libc_version)))
        return;
    sites_give_up();
    Interposer *all[] = {
        &interposer_malloc,  &interposer_aligned_alloc, &interposer_memalign,
        &interposer_valloc,  &interposer_pvalloc,       &interposer_calloc,
        &interposer_realloc, &interposer_free,          &interposer_posix_memalign};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        all[i]->entry = NEXT_DEFINITION(*all[i]);
}

SOURCE(allocator, .constructed = yield_to_others);
