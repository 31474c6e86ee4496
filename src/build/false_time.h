// The false mtime that a build tool is shown for a stale file, so that it runs the recipe.
//
// Only a compiler's product ever seems other than it is, and the command runs once: so no recipe
// runs on a guess, or more often than under plain make.
#pragma once

#include "build/inventory.h"

// A process of make, of ninja, or of the command itself.
typedef struct {
    pid_t pid;
    char *recording;   // for rules_ask(); NULL if it is no build tool
    GHashTable *rules; // NULL until they are needed
} Asker;

// 0 for the file's own time, the nanoseconds of a time just after the epoch, or ANSWER_MISSING.
// `path` is the asker's name for it, made absolute.
int false_time_choose(const Inventory *inventory, BuildFile *file, Asker *asker, const char *path);
