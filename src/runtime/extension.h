// Parts of the runtime that keep data of their own (files, messages, edge counts) add it to the
// profile through this.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Output Output;

typedef struct Extension {
    // Adds chunks. It may run many times, in a signal handler, while other threads go on.
    void (*write)(Output *output);
    // In a forked child: forgets what the parent recorded. May be NULL.
    void (*after_fork)(void);
    struct Extension *next;
} Extension;

// Registers an extension, which is in static storage, once.
void extension_add(Extension *extension);

// A chunk is a begin, any number of writes and an end; its size need not be known ahead.
void output_begin_chunk(Output *output, uint32_t kind);
void output_write(Output *output, const void *data, size_t size);
void output_end_chunk(Output *output);

// Converts the ticks that profwrap_call_end returns. Meant for `write`.
uint64_t output_ticks_to_ns(const Output *output, uint64_t ticks);
