// One .prof file, checked from end to end, so that a damaged one is refused before any of it
// counts. Whatever its version and the sizes of its records, it is presented in today's format.
#pragma once

#include "profile/stored.h"

StoredFile *profile_file_open(const char *path, GError **error);
void profile_file_close(StoredFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredFile, profile_file_close)

// The records of a chunk that is an array, each cut or padded with zeros to `size` bytes.
// NULL, with a count of 0, if the last one is incomplete.
const void *profile_file_records(StoredFile *file, const FileChunk *chunk, size_t size,
                                 size_t *count);

// Copies the chunk of this kind that is one record, if there is any. Fields that it lacks keep
// their value.
void profile_file_record(const StoredFile *file, uint32_t kind, void *record, size_t size);

// Reads only the start of a file. `program` may be NULL; the caller frees what it gets.
bool profile_file_peek(const char *path, ProfileProcess *process, char **program, GError **error);

// Whether the file starts as a profile of any version does.
bool profile_file_is_ours(const char *path);
