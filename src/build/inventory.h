// The files of one build: each that a build tool looked at or a compiler set out to write.
#pragma once

#include <sys/stat.h>

#include "build/build.h"
#include "build/manifest.h"
#include "build/stale.h"

typedef struct {
    char *path;   // absolute, with no symbolic links
    char *origin; // of an object compiled in this build: its source
    ProductKind kind;
    uint64_t identity; // when last looked at; 0 if it was missing
    bool stale;
    bool revealed; // it shows its own time though it is stale
    bool remade;   // during this build
    bool targeted; // a compiler set out to write it
    bool belongs;  // it is not merely something from elsewhere that the build uses
    bool is_proof; // that the build is instrumented, so the next one must see it too
    int old_fd;    // keeps a program or library that the build may delete; else -1
} BuildFile;

typedef struct {
    const Build *build;
    char *root;          // where the build runs
    GPtrArray *files;    // of BuildFile, in the order of first sight
    GHashTable *sources; // the set of those that were compiled
    GHashTable *skipped; // the set of sentences on compilers that were left alone

    // Private.
    GHashTable *by_path;
    Manifest *manifest;
    uint32_t wanted;
    uint32_t command;
    int64_t start;
} Inventory;

// With `remember`, it builds on what earlier builds in `root` left in the manifest.
Inventory *inventory_new(const Build *build, const char *root, bool remember);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Judges a file, again if it has changed. `path` may be relative to the asker's folder `dir`.
// NULL if there is no such folder.
BuildFile *inventory_look(Inventory *inventory, const char *dir, const char *path);

// The time that the file should seem to have, counted from the epoch; 0 for its own.
int inventory_false_time(const Inventory *inventory, const BuildFile *file);

// A compiler is about to write this file.
void inventory_expect(Inventory *inventory, const char *dir, const char *path);

// A compiler is about to read this source. `object` is the file made from it alone, or empty.
void inventory_add_source(Inventory *inventory, const char *dir, const char *source,
                          const char *object);

// A stale file that the build did not remake is an input. If one is new since the last build, its
// false time may have kept something from being rebuilt. Has all such files show their own time
// from now on, and returns one of them, or NULL.
const BuildFile *inventory_reveal_new_inputs(Inventory *inventory);

// Once the build has ended: looks at every product again.
void inventory_refresh(Inventory *inventory);

// Puts back the programs and libraries that a failed build deleted.
void inventory_restore_deleted(Inventory *inventory);

// Stores what the next build can rely on.
void inventory_remember(Inventory *inventory, bool succeeded);
