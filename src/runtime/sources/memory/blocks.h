// The sampled blocks of the heap that have not been freed, and what they say of its size. Any
// thread may call these functions at any time; none takes a lock.
#pragma once

#include "runtime/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// The live bytes that one place has allocated. Valid when zeroed.
typedef struct {
    int64_t bytes;
    int64_t bytes_at_peak; // out of date if there has been a peak since `peak_number`
    uint64_t peak_number;
} Holding;

// A sampled block stands for `weight` bytes.
typedef struct {
    Holding *holding;
    uint64_t weight;
} BlockSample;

enum { BLOCK_FILTER_SIZE = 1 << 18 };

// How many sampled blocks have each hash.
extern uint8_t block_filter[BLOCK_FILTER_SIZE] __attribute__((visibility("hidden")));

// Blocks that share a page share a few cache lines of the filter.
static inline uint32_t block_hash(const void *block)
{
    uintptr_t address = (uintptr_t)block;
    return ((address >> 5) + (address >> 12) * 0x9e3779b1) % BLOCK_FILTER_SIZE;
}

static inline bool block_may_be_sampled(const void *block)
{
    return __atomic_load_n(&block_filter[block_hash(block)], __ATOMIC_RELAXED);
}

// `arena` is the calling thread's.
void blocks_add(const void *block, BlockSample sample, Arena *arena);

// Before the block is freed. The sample has no holding if the block was not sampled.
BlockSample blocks_remove(const void *block);

uint64_t blocks_peak_bytes(void);
uint64_t holding_at_peak(const Holding *holding);

// Adds what the calling thread has kept back from the heap's size.
void blocks_flush(void);

// In a forked child.
void blocks_forget(void);
