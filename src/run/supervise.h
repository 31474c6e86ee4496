// Running a command as a child, so that whoever signals or waits for us might as well deal with it.
#pragma once

#include "profile/record.h"

#include <signal.h>

typedef struct {
    pid_t pid;
    gint64 start_us;
    bool was_asked_to_end; // by a signal that reached us
    // What the command inherits.
    sigset_t old_mask;
    struct sigaction old_child_action;
} Supervised;

// If the command cannot run, the child says so and exits as a shell would.
bool supervise_start(Supervised *child, char **command, char **environment, GError **error);

// Passes signals on until the child ends, and fills in `repeat`. False if a limit above 0 passed
// first.
bool supervise_wait(Supervised *child, int limit_ms, Repeat *repeat);
