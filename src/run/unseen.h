// The programs of a run that LD_PRELOAD could not enter.
#pragma once

#include <glib.h>

// Adds a sentence for each, among `program` and those in the run's list of started programs. Then
// removes that list.
void unseen_find(const char *run_dir, const char *program, GPtrArray *sentences);
