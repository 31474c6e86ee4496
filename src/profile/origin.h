// Where a process ran and which part of its run it is, and whether it is still running.
#pragma once

#include "format/profile_format.h"
#include "format/run_format.h"

#include <glib.h>
#include <stdbool.h>

// From the start of a .prof file. All zeros, and false, if it has no CHUNK_ORIGIN.
bool origin_read(const char *path, ProfileOrigin *origin);

// Whether another program started the process and it died of SIGPIPE, as the start of a pipeline
// usually does. That is no failure, unless it is its run's only process.
bool origin_ended_in_pipeline(const ProfileOrigin *origin, const ProfileProcess *process);

typedef enum {
    LIFE_ENDED,
    LIFE_RUNNING,
    LIFE_UNKNOWN, // it ran on another machine, or in another container
} Life;

// This process's own ProfileOrigin.pid_space.
uint64_t origin_pid_space(void);

// Of a process that was last known to run at `seen_unix_ns`. `pid_space` is 0 if it is unknown.
Life origin_life(const char *host, uint64_t pid_space, uint32_t pid, uint64_t seen_unix_ns);

// Of the process that wrote a .prof file.
Life origin_life_of_file(const char *path);
