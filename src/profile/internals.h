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
#include "profile/profile.h"

// A time that is being summed over one rank or thread. `round` tells which, so that nothing needs
// clearing in between.
struct subtotal {
    uint32_t round;
    uint64_t ns;
};

struct function_record {
    struct function function; // first, so that one converts to the other
    const Symbol *symbol;     // the first of its clones that was met; may be NULL
    bool has_path;
    bool source_known, inlining_known; // the next two are looked up once, when first asked for
    bool also_inlined;
    struct function_source source;
    struct subtotal in_thread;
    struct subtotal in_rank;
    uint64_t total_in_rank_ns;
};

struct path_record {
    struct call_path path; // first, likewise
    struct subtotal in_rank;
};

struct profile_internals {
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
};

// What a node of a file names: an address in a module, or a name of some kind.
struct site {
    const void *owner; // the module, or the name as interned in `strings`
    uint64_t address;  // for a name, its kind
    const Symbol *symbol;
    struct function *function;
};

// A file, with its module and name numbers translated.
typedef struct {
    struct profile *profile;
    ProfileFile *file;
    const struct module **modules;
    const char **names;
} MappedFile;

// Where one node went.
struct node_mapping {
    const struct site *site;
    struct call_path *counted; // gets its calls; NULL if it only goes on with its parent's call
    struct call_path *timed;   // gets its time and children
};

// For hash tables whose keys are two pointers or addresses.
static inline guint hash_pair(uint64_t first, uint64_t second)
{
    return (guint)((first * 31 + second) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

void catalog_init(struct profile *profile);
void catalog_clear(struct profile *profile);
MappedFile *catalog_open_file(struct profile *profile, const char *path, GError **error);
void catalog_close_file(MappedFile *mapped);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MappedFile, catalog_close_file)
// NULL only for something new after the merge.
const struct site *catalog_find_site(const MappedFile *mapped, const struct profile_node *node);

void tree_init(struct profile *profile);
// One element per node. The caller frees the array.
struct node_mapping *tree_map_thread(const MappedFile *mapped, const struct file_thread *thread);
// Links each path to its children, the costliest first.
void tree_link(struct profile *profile);

// Adds one thread of a file to the run, and fills in its summary.
void tally_thread(const MappedFile *mapped, const struct file_thread *recorded,
                  struct thread *thread);
// Called after the last thread of a rank, or with -1 after processes that belong to none.
void tally_end_rank(struct profile *profile, int rank);
void tally_end_run(struct profile *profile);

// Says which ranks are missing (if `all_ranks` were wanted), which processes ended badly, what
// was folded, and whether the overhead is high.
void notices_add_findings(struct profile *profile, bool all_ranks);
