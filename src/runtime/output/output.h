// A file that is written through a buffer under a temporary name, and appears whole or not at all.
// runtime/extension.h has the functions for chunks. Only the holder of the writer's lock uses it.
#pragma once

#include "runtime/extension.h"
#include "runtime/record/clock.h"

#include <limits.h>
#include <stdbool.h>

typedef struct Output {
    int fd;
    int error; // the first errno; later writes do nothing
    uint64_t flushed, chunk_start;
    size_t buffered;
    Moment now;
    char path[PATH_MAX], temporary[PATH_MAX + 8];
    char buffer[64 << 10];
} Output;

// Starts the file named by output->path, making folders as needed. False with errno EEXIST if
// another process is writing it.
bool output_open(Output *output);

static inline uint64_t output_size(const Output *output)
{
    return output->flushed + output->buffered;
}

// Pads with zeros up to a multiple of 8.
void output_align(Output *output);

// Adds part of another file.
void output_copy(Output *output, int fd, uint64_t offset, uint64_t size);

// Overwrites what was written before.
void output_patch(Output *output, uint64_t offset, const void *data, size_t size);

// Gives the file its name; or removes it, and returns false with errno set.
bool output_close(Output *output);
