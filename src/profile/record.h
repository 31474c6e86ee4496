// What prof-run knows of a run and its processes do not. It is the key file RUN/run.ini.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// One start of the command, with all the processes that it waited for.
typedef struct {
    uint64_t wall_ns, user_ns, system_ns;
    int status;       // as from wait
    uint64_t pace_ns; // see run/pace.h; 0 if the command was not repeated
} Repeat;

typedef struct {
    char *label;   // NULL if there is none
    char *program; // the command's first word, as a path
    uint64_t start_unix_ns, end_unix_ns;
    GArray *repeats;   // Repeat: those that have ended; ProfileOrigin.repeat counts them from 1
    GPtrArray *unseen; // a sentence for each program that could not be measured
    // prof-run's own, or 0 once it has finished.
    uint32_t pid;
    uint64_t pid_space;
    char *host;
} RunRecord;

RunRecord *run_record_new(void);
void run_record_free(RunRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunRecord, run_record_free)

// NULL if the run has none that can be read.
RunRecord *run_record_read(const char *run_dir);

// The wait status of the first repeat that failed, or 0.
int run_record_status(const RunRecord *record);

// The mean pace_ns of the repeats, or 0.
double run_record_pace_ns(const RunRecord *record);

// The folder must exist. The file gets that folder's permissions.
bool run_record_write(const RunRecord *record, const char *run_dir, GError **error);
