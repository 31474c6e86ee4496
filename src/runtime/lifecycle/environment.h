// What the programs that this one starts need in their environment to join its run: the variable
// of format/run_variable.h and, under prof-run, our libraries in LD_PRELOAD.
#pragma once

#include <stddef.h>

// Puts the variable into this process's own environment, unless that is empty.
void environment_export(void);

// How many bytes environment_complete needs for `given`; 0 if nothing is missing there.
size_t environment_room(char *const *given);

// A copy of `given` with what was missing. Both are safe in a child of vfork.
char **environment_complete(char *const *given, void *room);
