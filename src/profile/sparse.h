// An array of zeroed elements, of which only those that are asked for take memory. Most nodes of a
// large tree are bare counts, for which the reader has nothing to note.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t *positions; // by index: where its element is, or 0
    char *elements;      // in the order of their first use, after one that stays zero
    uint32_t used;
} Sparse;

// `size` is that of an element, here and below.
static inline Sparse sparse_new(size_t count, size_t size)
{
    return (Sparse){g_new0(uint32_t, count), g_malloc0_n(count + 1, size), 0};
}

static inline void sparse_clear(Sparse *sparse)
{
    g_free(sparse->positions);
    g_free(sparse->elements);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sparse, sparse_clear)

static inline bool sparse_has(const Sparse *sparse, uint32_t index)
{
    return sparse->positions[index];
}

static inline const void *sparse_peek(const Sparse *sparse, uint32_t index, size_t size)
{
    return sparse->elements + sparse->positions[index] * size;
}

// An element never moves.
static inline void *sparse_at(Sparse *sparse, uint32_t index, size_t size)
{
    if (!sparse->positions[index])
        sparse->positions[index] = ++sparse->used;
    return sparse->elements + sparse->positions[index] * size;
}
