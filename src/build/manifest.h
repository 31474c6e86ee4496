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
    uint64_t command; // for STANDING_KEPT, a hash of that build's command
} ManifestEntry;

typedef struct Manifest Manifest;

// Empty if there is none, or it is damaged. With a NULL root it is never stored.
Manifest *manifest_load(const char *root);
void manifest_save(Manifest *manifest);
void manifest_free(Manifest *manifest);

// Paths are absolute, with no symbolic links.
const ManifestEntry *manifest_find(const Manifest *manifest, const char *path);
void manifest_set(Manifest *manifest, const char *path, ManifestEntry entry);

// The sorted identities of the settled files, as an array of uint64_t.
GArray *manifest_settled(const Manifest *manifest, uint32_t wanted);

// The paths of the files that were made for some set-up. Only the array is the caller's.
GPtrArray *manifest_instrumented(const Manifest *manifest);
