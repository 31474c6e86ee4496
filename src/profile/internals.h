// What the files of this folder share while they merge a run.
//
//     load.c     reads each file in turn
//     catalog.c  gives modules and functions one identity across files
//     tree.c     maps a thread's nodes to the merged call paths
//     tally.c    adds the costs up
//     notices.c  says what is missing or doubtful
#pragma once

#include "binary/symbols.h"
#include "profile/file.h"
#include "profile/metrics.h"
#include "profile/profile.h"

// A time that is being summed over one rank or thread. `round` tells which, so that nothing needs
// clearing in between.
typedef struct {
    uint32_t round;
    uint64_t ns;
} Subtotal;

typedef struct {
    Function function;    // first, so that one converts to the other
    const Symbol *symbol; // the first of its clones that was met; may be NULL
    bool has_path;
    bool source_known, inlining_known; // the next two are looked up once, when first asked for
    bool also_inlined;
    FunctionSource source;
    Subtotal in_thread;
    Subtotal in_rank;
    uint64_t total_in_rank_ns;
} FunctionRecord;

typedef struct {
    CallPath path; // first, likewise
    Subtotal in_rank;
} PathRecord;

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
    bool paths_folded;

    uint32_t rank_round;
    GPtrArray *paths_in_rank;      // a parent precedes its children
    GPtrArray *functions_in_round; // of the thread or rank that is being summed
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
// Called after the last thread of a rank, or with -1 after processes that belong to none.
void tally_end_rank(Profile *profile, int rank);
void tally_end_run(Profile *profile);

// Says which ranks are missing (if `all_ranks` were wanted), which processes ended badly, what
// was folded, and whether the overhead is high.
void notices_add_findings(Profile *profile, bool all_ranks);
