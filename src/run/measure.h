// Running a command so that all the processes below it record into one new run.
#pragma once

#include "profile/record.h"

typedef struct {
    char *run_dir; // NULL if no process left a profile there; the folder is then gone
    RunRecord *record;
    int status; // of the last repeat, as from wait
} Measurement;

// Repeats end early if the command fails or a signal asks us to end. False if it could not begin.
// If `error` is set although the result is true, the run's record could not be written.
bool measure(char **command, const char *label, unsigned repeats, Measurement *result,
             GError **error);
