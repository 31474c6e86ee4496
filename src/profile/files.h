// What a run did to each file, summed over its processes.
#pragma once

#include "format/files_format.h"
#include "profile/profile.h"

typedef struct {
    char *name;
    unsigned processes; // how many used it
    ProfileFile totals; // with FILE_OTHERS, it stands for the files that have no row
} FileUse;

// Returns an array of FileUse *, which the caller unrefs. Its length is bounded: past
// FILES_KEPT, the files that took the least time are summed as FILE_OTHERS.
enum { FILES_KEPT = 50000 };
GPtrArray *profile_read_files(Profile *profile);

// What each process did to its pipes, terminals and event descriptors, and to those of its standard
// streams that are no files, by Process.index. The caller frees the array.
ProfileFile *profile_read_pipes(Profile *profile);

uint64_t file_use_calls(const FileUse *file);
uint64_t file_use_ns(const FileUse *file);
