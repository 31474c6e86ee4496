// What the files of this folder share while they merge a run.
//
//     load.c     reads each file in turn
//     catalog.c  gives modules and functions one identity across files
//     tree.c     maps a thread's nodes to the merged call paths
//     tally.c    adds the costs up
//     notices.c  keeps the notices
#pragma once

#include "binary/symbols.h"
#include "profile/file.h"
#include "profile/metrics.h"
#include "profile/profile.h"

typedef struct {
    Function function;    // first, so that one converts to the other
    const Symbol *symbol; // the first of its clones that was met; may be NULL
    bool has_path;
    bool source_known, inlining_known; // the next two are looked up once, when first asked for
    bool also_inlined;
    FunctionSource source;
} FunctionRecord;

typedef struct ProfileInternals {
    GStringChunk *strings;
    GHashTable *notices;
    // Once the run is merged, nothing is added: a file that is visited again may have changed.
    bool merged;

    GHashTable *modules_by_key;
    GHashTable *sites;
    GHashTable *functions_by_name;
    GHashTable *functions_by_place;
    GHashTable *paths;
} ProfileInternals;

// What a node of a file names: an address in a module, or a name of some kind.
typedef struct {
    const void *owner; // the module, or the name as interned in `strings`
    uint64_t address;  // for a name, its kind
    const Symbol *symbol;
    Function *function;
} Site;

// A file, with its module and name numbers translated.
typedef struct {
    Profile *profile;
    ProfileFile *file;
    const Module **modules;
    const char **names;
} MappedFile;

// Where one node went.
typedef struct {
    const Site *site;
    CallPath *counted; // gets its calls; NULL if it only goes on with its parent's call
    CallPath *timed;   // gets its time and children
} NodeMapping;

// For hash tables whose keys are two pointers or addresses.
static inline guint hash_pair(uint64_t first, uint64_t second)
{
    return (guint)((first * 31 + second) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

void catalog_init(Profile *profile);
void catalog_clear(Profile *profile);
MappedFile *catalog_open_file(Profile *profile, const char *path, GError **error);
void catalog_close_file(MappedFile *mapped);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MappedFile, catalog_close_file)
// NULL only for something new after the merge.
const Site *catalog_find_site(const MappedFile *mapped, const Format1Node *node);

// NULL if there are too many.
Metric *metric_declare(Profile *profile, Metric declared);
void metric_free(void *metric);
void metric_add(Metric *metric, MetricSubject subject, uint32_t index, MetricValue part);

void tree_init(Profile *profile);
// One element per node. The caller frees the array.
NodeMapping *tree_map_thread(const MappedFile *mapped, const FileThread *thread);
// Links each path to its children, the costliest first.
void tree_link(Profile *profile);

// Adds one thread of a file to the run, and fills in its summary.
void tally_thread(const MappedFile *mapped, const FileThread *recorded, Thread *thread);
void tally_visit_thread(const MappedFile *mapped, const FileThread *recorded, const Thread *thread,
                        ThreadVisitor *visit, void *data);
void tally_end_run(Profile *profile);
