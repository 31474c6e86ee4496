// CHUNK_FILES: what a process did to each file. There is at most one, before or after the threads.
#pragma once

#include <stdint.h>

typedef enum {
    // Stands for all the files that lost their place in the full table. It has no name.
    FILE_OTHERS = 1,
} ProfileFileFlags;

// The name that all pipes share.
#define FILE_PIPES "(pipes)"

typedef enum { FILE_READ, FILE_WRITE, FILE_OTHER, FILE_OPERATIONS } ProfileFileOperation;

// The chunk is a series of these. Each is followed by its NUL-ended name, then by zeros up to a
// multiple of 8. A name is an absolute path, or words in parentheses such as "(pipes)".
typedef struct {
    uint32_t flags;
    uint32_t name_size; // with the NUL and the zeros
    uint64_t calls[FILE_OPERATIONS];
    uint64_t ns[FILE_OPERATIONS];
    uint64_t bytes_read;
    uint64_t bytes_written;
} ProfileFile;
