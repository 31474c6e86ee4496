// Adds the values of a file's metrics to the run's. Nothing here depends on a metric's name.
#pragma once

#include "profile/ledger.h"

typedef struct FileValues FileValues;

// Declares the file's metrics, and adds the values of its process.
FileValues *values_begin(const MappedFile *mapped, const Process *process);
void values_end(FileValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileValues, values_end)

// Adds those of one of its threads, with its nodes and stacks.
void values_add_thread(FileValues *values, const Ledger *ledger, const Thread *thread);

// For Profile.metrics.
void metric_free(void *metric);
