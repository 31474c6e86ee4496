// What a run did to each file, summed over its processes.
#pragma once

#include "format/files_format.h"
#include "profile/profile.h"

struct file_use {
    char *name;
    unsigned processes;         // how many used it
    struct profile_file totals; // with FILE_OTHERS, it stands for the files that have no row
};

// Returns an array of struct file_use *, which the caller unrefs. Its length is bounded: past
// FILES_KEPT, the files that took the least time are summed as FILE_OTHERS.
enum { FILES_KEPT = 50000 };
GPtrArray *profile_read_files(struct profile *profile);

uint64_t file_use_calls(const struct file_use *file);
uint64_t file_use_ns(const struct file_use *file);
