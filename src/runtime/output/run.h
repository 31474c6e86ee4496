// Where this process's profile goes. The names are chosen at the start, without touching the disk,
// so that forked children agree on their run and no two processes on any hosts clash.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t rank; // -1 outside a job
    uint32_t ranks;
} Run;

extern Run run;

void run_start(const char *output_folder);
// `hash` is format/home.h's, from an instrumented file that has been loaded. The first home that
// holds the starting folder takes the output, unless something has been written already.
void run_set_home(uint64_t hash);

void run_after_fork(void);

// Moves the process to the job's run, and removes what it has written to its own.
void run_join(const char *job, int rank, int ranks);

// Each fills a buffer of PATH_MAX bytes; false with errno set if there is no such path.
bool run_folder(char *path);
bool run_profile_path(char *path);
bool run_symbols_path(char *path, const char *key);
