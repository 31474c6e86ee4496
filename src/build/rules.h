// What a running make or ninja has rules for. Only a stale file with a recipe may seem old: the
// false time of a prebuilt one would hide from its dependents that it has changed.
//
// make is asked by starting it again with -pqk. In that copy the hook lets no process start and no
// file be written, and replays the first one's output of $(shell) (hook/replay.c).
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    GString *recipe;          // not expanded; NULL if there is none
    GPtrArray *prerequisites; // absolute paths, without the order-only ones; NULL under ninja
    GPtrArray *dependents;    // of FileRule: those that have this among either kind
    bool is_known;            // make came to look for a recipe
    char path[];              // absolute, with its symbolic links
} FileRule;

// A table from paths to FileRule, of the files that the tool's goals involve. It is empty if the
// process is neither make nor ninja, or if it cannot be asked. `recording` is the file that the
// hook keeps for it.
GHashTable *rules_ask(pid_t tool, const char *recording);

// NULL if it is not known whether the file has a recipe.
const FileRule *rules_find(GHashTable *rules, const char *path);

// The table from the text of `make -p` that ran in `folder`.
GHashTable *rules_parse_make(char *database, const char *folder);

// Whether each command of the recipe is one that builds, and can be repeated in a built tree. Its
// lines start with a tab.
bool recipe_only_builds(const char *recipe);
