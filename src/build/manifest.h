// What earlier builds in one folder found out about their files. It is a cache: without it, files
// are read again, and those that cannot carry a mark are rebuilt once more.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    STANDING_SETTLED, // as wanted, and of no interest to the summary: objects and sources
    STANDING_CURRENT, // as wanted
    STANDING_KEPT,    // stale, yet a build that succeeded did not remake it
} Standing;

typedef struct {
    uint64_t identity; // from file_identity()
    uint32_t wanted;   // what that build wanted; 0 for plain files
    uint32_t standing;
    uint32_t command; // for STANDING_KEPT, a hash of that build's command
    uint32_t flags;   // Setup.id_of_flags
} ManifestEntry;

typedef struct Manifest Manifest;

// Empty if there is none, or it is damaged. With a NULL root it is never stored.
Manifest *manifest_load(const char *root);
void manifest_save(Manifest *manifest);
void manifest_free(Manifest *manifest);

// Paths are absolute, with no symbolic links.
const ManifestEntry *manifest_find(const Manifest *manifest, const char *path);
// `origin` is a text on how the file was made. NULL keeps the old one unless the file has changed.
void manifest_set(Manifest *manifest, const char *path, ManifestEntry entry, const char *origin);
const char *manifest_origin(const ManifestEntry *found);

// When it was stored, in microseconds since the epoch; 0 if it never was.
int64_t manifest_time(const Manifest *manifest);

// The sorted identities of the settled files, as an array of uint64_t.
GArray *manifest_settled(const Manifest *manifest, uint32_t wanted);

// The paths of the files that were made for some set-up. Only the array is the caller's.
GPtrArray *manifest_instrumented(const Manifest *manifest);
