// What earlier builds in one folder found out about their files. It is a cache: without it, files
// are read again, programs are linked again, and backdated files stay old until they are remade.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef enum {
    STANDING_UNKNOWN,
    STANDING_SETTLED, // as wanted, and of no interest to the summary: objects and sources
    STANDING_CURRENT, // as wanted
    STANDING_KEPT,    // stale, but a build that succeeded had no recipe for it
} Standing;

typedef struct {
    uint64_t identity;         // from file_identity()
    struct timespec own_mtime; // of a file that was backdated
    uint32_t wanted;           // what that build wanted; 0 for plain files
    uint32_t command;          // if that build left it stale, a hash of its command; else 0
    uint32_t flags;            // Setup.id_of_flags
    uint8_t standing;
    uint8_t backdated; // a BackdateTerm, or 0
    bool is_output;    // the build is known to make it
    bool had_marks;    // when an adapted Makefile last looked
} ManifestEntry;

typedef struct {
    uint32_t wanted;  // by the last build
    uint32_t settled; // whether a search of the folder has since found all as wanted
} ManifestHeader;

typedef struct Manifest Manifest;

// Empty if there is none, or it is damaged. With a NULL root it is never stored.
Manifest *manifest_load(const char *root);
// Writes nothing if nothing has changed.
bool manifest_save(Manifest *manifest);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

ManifestHeader manifest_header(const Manifest *manifest);
void manifest_set_header(Manifest *manifest, ManifestHeader header);

// Paths are absolute, with no symbolic links. An unknown one has an entry of zeros.
ManifestEntry manifest_get(const Manifest *manifest, const char *path);
// `origin` is a text on how the file was made. NULL keeps the old one unless the file has changed.
void manifest_set(Manifest *manifest, const char *path, ManifestEntry entry, const char *origin);
const char *manifest_origin(const Manifest *manifest, const char *path);

GStrv manifest_paths(const Manifest *manifest);

// The sorted identities of the settled files, as an array of uint64_t.
GArray *manifest_settled(const Manifest *manifest, uint32_t wanted);
