// Telling a file's versions apart, alike in prof-wrap and in the hook. Uses libc only.
#pragma once

#include <stdint.h>
#include <sys/stat.h>

// Changes whenever the file does.
static inline uint64_t file_identity(const struct stat *file)
{
    const uint64_t parts[] = {file->st_ino, file->st_size, file->st_mtim.tv_sec,
                              file->st_mtim.tv_nsec};
    uint64_t hash = 0;
    for (unsigned i = 0; i < sizeof parts / sizeof *parts; i++) {
        hash = (hash ^ parts[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return hash;
}

// In microseconds since the epoch.
static inline int64_t file_time(const struct stat *file)
{
    return file->st_mtim.tv_sec * INT64_C(1000000) + file->st_mtim.tv_nsec / 1000;
}

static inline int identity_compare(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}
