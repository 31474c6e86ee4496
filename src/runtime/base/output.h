// A file that is written through a buffer under a temporary name, and appears whole or not at all.
// Only the holder of the writer's lock uses it.
#pragma once

#include "runtime/base/clock.h"
#include "runtime/base/rights.h"

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Output {
    int fd;
    int error; // the first errno; later writes do nothing
    uint64_t flushed, chunk_start;
    size_t buffered;
    Moment now;
    char path[PATH_MAX], temporary[PATH_MAX + 8];
    char buffer[64 << 10];
} Output;

// Starts the file named by output->path, making folders as needed. If other processes may write the
// same file, `is_shared` makes this fail with errno EEXIST while one does.
bool output_open(Output *output, bool is_shared, Rights rights);

// Overwrites an open file, which stays open. Until output_close, a reader finds it damaged.
bool output_open_in_place(Output *output, int fd);

static inline uint64_t output_size(const Output *output)
{
    return output->flushed + output->buffered;
}

void output_write(Output *output, const void *data, size_t size);

// With its NUL.
void output_write_text(Output *output, const char *text);

// A chunk is a begin, any number of writes and an end; its size need not be known ahead.
void output_begin_chunk(Output *output, uint32_t kind, uint32_t record_size);
void output_end_chunk(Output *output);

// A whole chunk that is one text.
void output_text_chunk(Output *output, uint32_t kind, const char *text);

// Converts a duration in the clock's ticks.
uint64_t output_ticks_to_ns(const Output *output, uint64_t ticks);

// Pads with zeros up to a multiple of 8.
void output_align(Output *output);

// Adds part of another file.
void output_copy(Output *output, int fd, uint64_t offset, uint64_t size);

// Overwrites what was written before.
void output_patch(Output *output, uint64_t offset, const void *data, size_t size);

// Gives the file its name; or removes it, and returns false with errno set.
bool output_close(Output *output);
