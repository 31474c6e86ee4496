// The files of one build: each that a build tool looked at or a compiler set out to write.
#pragma once

#include <sys/stat.h>

#include "build/manifest.h"
#include "build/result.h"
#include "build/stale.h"

typedef struct {
    char *path;   // absolute, with no symbolic links
    char *origin; // of an object compiled in this build: its source
    ProductKind kind;
    uint64_t identity;  // when last looked at; 0 if it was missing
    bool marked;        // profwrap compiled or linked some of it
    bool stale;         // it is not as wanted
    bool is_target;     // a build tool has asked for its time, as a target or a prerequisite
    bool has_recipe;    // known only of stale files
    bool remade;        // during this build
    bool targeted;      // a compiler set out to write it
    bool belongs;       // to the project: it is no tool or library from elsewhere
    bool shows_success; // in a build with no program, the object that shows it to be instrumented
    int old_fd;         // keeps a program or library that the build may delete; else -1
} BuildFile;

// An object, archive, library or program that exists, and that is the build's own.
static inline bool file_is_product(const BuildFile *file)
{
    return file->identity && file->belongs && file->kind && file->kind != PRODUCT_INTERMEDIATE;
}

// Whether the user may write to its folder.
bool file_can_be_replaced(const BuildFile *file);

typedef struct {
    const Build *build;
    char *root;          // where the build runs
    bool by_content;     // the build tool compares content, not times
    GPtrArray *files;    // of BuildFile, in the order of first sight
    GHashTable *sources; // the set of those that were compiled
    GHashTable *skipped; // the set of sentences on compilers that were left alone

    GHashTable *by_path;
    Manifest *manifest;
    uint32_t wanted;  // from setup_wanted()
    uint32_t command; // a hash of that and of the build's command
    int64_t start;    // in microseconds since the epoch
} Inventory;

// With `remember`, it builds on what earlier builds in `root` left in the manifest.
Inventory *inventory_new(const Build *build, const char *root, bool remember);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

// Judges a file, again if it has changed. `path` may be relative to the asker's folder `dir`.
// NULL if there is no such folder.
BuildFile *inventory_look(Inventory *inventory, const char *dir, const char *path);

// Whether a file was written during this build.
bool inventory_is_new(const Inventory *inventory, const struct stat *status);

// If the same command has left a stale file of this path for want of a recipe, the identity that
// the file had then; else 0.
uint64_t inventory_kept_identity(const Inventory *inventory, const BuildFile *file);

// For a build tool that the hook cannot reach: backdates the stale files in and below the root.
bool inventory_backdate(Inventory *inventory, GError **error);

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
