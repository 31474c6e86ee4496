// What the text of a build's Makefiles says. A dry run shows one set of goals and variables; these
// questions are about the builds that the user may ask for later.
#pragma once

#include "compiler/compilers.h"

typedef struct Survey Survey;

// Reads these files, less their profwrap blocks.
Survey *survey_new(char *const *paths, guint count);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

bool survey_assigns(const Survey *survey, const char *name);

// Whether some target has its own value. `make NAME=...` would drop our flags from that one.
bool survey_sets_per_target(const Survey *survey, const char *name);

// Whether an assignment to `outer` refers to `inner`, directly or through other variables.
bool survey_nests(const Survey *survey, const char *outer, const char *inner);

// Whether the variable only ever stands as a word of its own, so that more words may follow its
// value. Not so with $(FLAGS_$(CC)) or `$(MAKE) CC=$(CC)`.
bool survey_only_runs(const Survey *survey, const char *name);

// Whether a recipe has this word, written out.
bool survey_recipes_have(const Survey *survey, const char *word);

// Whether a recipe that uses the variable names a compiler other than `own`.
bool survey_gives_to_other(const Survey *survey, const Compilers *compilers, const char *name,
                           const char *own);

// An option such as -static that only some target's recipe or variables have, or NULL.
const char *survey_special_link(const Survey *survey);

// A file near `makefile` that includes it, or NULL. The caller frees it.
char *survey_find_includer(const char *makefile);
