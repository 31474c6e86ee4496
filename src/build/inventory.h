// The files of one build: each that a build tool looked at or a compiler set out to write.
#pragma once

#include <sys/stat.h>

#include "build/build.h"
#include "build/manifest.h"
#include "build/stale.h"

// What a file seems to be to the build tool, until it is remade.
typedef enum {
    GUISE_OLD_IF_STALE,
    GUISE_OWN_TIME,
    GUISE_OLD,    // than its sources, but not than stale objects
    GUISE_RELINK, // as if it were stale
    GUISE_MISSING,
} Guise;

typedef struct {
    char *path;   // absolute, with no symbolic links
    char *origin; // of an object compiled in this build: its source
    ProductKind kind;
    uint64_t identity; // when last looked at; 0 if it was missing
    int64_t old_time;  // from file_time(), before this build; 0 if it was missing
    Guise guise;
    bool was_unfinished; // it had our marks before this build, but no build is known to have ended
    bool stale;          // it is not as wanted
    bool is_target;      // a build tool has asked for its time, as a target or a prerequisite
    bool remade;         // during this build
    bool targeted;       // a compiler set out to write it
    bool belongs;        // it is not merely something from elsewhere that the build uses
    bool is_proof;       // that the build is instrumented, so the next one must see it too
    int old_fd;          // keeps a program or library that the build may delete; else -1
} BuildFile;

// An object, archive, library or program that exists, and that is the build's own.
static inline bool file_is_product(const BuildFile *file)
{
    return file->identity && file->belongs && file->kind && file->kind != PRODUCT_INTERMEDIATE;
}

typedef struct {
    const Build *build;
    char *root;          // where the build runs
    bool by_content;     // as in Goals
    GPtrArray *files;    // of BuildFile, in the order of first sight
    GHashTable *sources; // the set of those that were compiled
    GHashTable *skipped; // the set of sentences on compilers that were left alone

    // For inventory.c, retry.c and session.c only.
    GHashTable *by_path;
    Manifest *manifest;
    uint32_t wanted;  // one number for the set-up and the way it is applied; 0 for plain files
    uint32_t command; // a hash of it
    int64_t start;    // in microseconds since the epoch
} Inventory;

// With `remember`, it builds on what earlier builds in `root` left in the manifest.
Inventory *inventory_new(const Build *build, const char *root, bool remember);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Judges a file, again if it has changed. `path` may be relative to the asker's folder `dir`.
// NULL if there is no such folder.
BuildFile *inventory_look(Inventory *inventory, const char *dir, const char *path);

// The time that the file should seem to have, counted from the epoch; 0 for its own, or
// ANSWER_MISSING.
int inventory_false_time(const BuildFile *file);

// A compiler is about to write this file.
void inventory_expect(Inventory *inventory, const char *dir, const char *path);

// A compiler is about to read this source. `object` is the file made from it alone, or empty.
void inventory_add_source(Inventory *inventory, const char *dir, const char *source,
                          const char *object);

// Once the build has ended: looks at every product again.
void inventory_refresh(Inventory *inventory);

bool inventory_has_products(const Inventory *inventory);

// Puts back the programs and libraries that a failed build deleted.
void inventory_restore_deleted(Inventory *inventory);

// Stores what the next build can rely on.
void inventory_remember(Inventory *inventory, bool succeeded);
