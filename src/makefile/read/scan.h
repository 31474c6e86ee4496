// What the text of a build's Makefiles says. A dry run shows one set of goals and variables; these
// questions are about the builds that the user may ask for later.
#pragma once

#include "compiler/compilers.h"

typedef struct Scan Scan;

// Reads these files, less their profwrap blocks.
Scan *scan_new(char *const *paths, guint count);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

bool scan_assigns(const Scan *scan, const char *name);

// Whether some target has its own value. `make NAME=...` would drop our flags from that one.
bool scan_sets_per_target(const Scan *scan, const char *name);

// Whether an assignment to `outer` refers to `inner`, directly or through other variables.
bool scan_nests(const Scan *scan, const char *outer, const char *inner);

// Whether the variable is only run or passed on whole, so that a word may go before its value. Not
// so with $(FLAGS_$(CC)), $(CROSS)$(CC) or `$(MAKE) CC=$(CC)`. What := has read by the time of
// the block does not count.
bool scan_only_runs(const Scan *scan, const char *name);

// Whether a conditional or a := looks into the variable's text, and so would notice a block that
// make has read before it.
bool scan_reads_early(const Scan *scan, const char *name);

// Whether a recipe has this word, written out.
bool scan_recipes_have(const Scan *scan, const char *word);

// Whether a recipe redirects its output to a file of this name, written out.
bool scan_recipes_write(const Scan *scan, const char *name);

// Whether a recipe that uses the variable names a compiler other than `own`.
bool scan_gives_to_other(const Scan *scan, const Compilers *compilers, const char *name,
                         const char *own);

// An option such as -static that only some target's recipe or variables have, or NULL.
const char *scan_special_link(const Scan *scan);

// Whether the Makefile at `path` includes a file of this name, from any folder.
bool scan_file_includes(const char *path, const char *name);

// Whether a rule of the Makefile at `path` names a file in another folder, itself or by a variable.
bool scan_file_names_paths(const char *path);

// The files in and below make's folder that the Makefile at `path` includes by names written out.
GStrv scan_included_files(const char *path);

// Those of them that have a block. `folder` is make's.
GStrv scan_included_blocks(const char *makefile, const char *folder);
