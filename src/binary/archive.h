// The members of an `ar` archive. libelf reads no thin archives, so both kinds are read here.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *name;
    int64_t header_offset;
    int64_t date;
    const char *bytes; // NULL in a thin archive, where `name` is a path from the archive's folder
    size_t size;
} ArchiveMember;

bool archive_is_plain(const char *bytes, size_t size);
bool archive_is_thin(const char *bytes, size_t size);

// An array of ArchiveMember, without the archive's own tables. NULL if the archive is damaged.
GArray *archive_members(const char *bytes, size_t size);
