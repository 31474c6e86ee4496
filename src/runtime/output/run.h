// Which run this process belongs to, and where its files go. The names are chosen at the start,
// without touching the disk, and reach children by fork or through format/run_variable.h.
// Once the process has started, what changes the run or touches the disk needs the writer's lock.
#pragma once

#include "format/run_variable.h"

#include <sys/types.h>

typedef struct {
    int32_t rank; // -1 outside a job
    uint32_t ranks;
    uint32_t flags;    // ProfileOriginFlags
    bool is_in_chroot; // and the run's folder is outside
    RunVariable variable;
} Run;

extern Run run;

void run_start(void);

// `hash` is format/home.h's, from an instrumented file that has been loaded. The first home that
// holds the starting folder takes the output, unless something has been written already.
void run_set_home(uint64_t hash);

void run_after_fork(void);

// Makes the process a rank of a job. Unless the job lies within the process's run, it moves to the
// job's own, and removes what it has written. With `is_exclusive` it takes the rank's one file;
// if another process has that, nothing changes and the result is false.
bool run_join(const char *job, int rank, int ranks, bool is_exclusive);

// The variable as NAME=VALUE, in storage that stays.
const char *run_variable_text(void);

// See RUN_REQUEST_PREFIX.
const char *run_request_path(void);

// From now on the programs that this one starts do not record.
void run_close_to_children(void);

// Creates the run's folder if need be; false with errno set if that fails.
bool run_make_folder(void);

// Leaves an empty file for a process that might be killed before its first profile, or removes it.
void run_announce(void);
void run_withdraw(void);

// Root is about to become `user`: gives the run's folder to that user. run_keep_access must follow.
void run_hand_over(uid_t user);
void run_keep_access(void);

// Around a call of chroot, once a profile has been written. If the run is then out of reach, that
// file is kept open, and is the only one that can be written: -1 if the program has closed it.
void run_before_chroot(void);
void run_after_chroot(void);
int run_held_profile(void);

// The process is starting another.
void run_note_child(void);

// Each fills a buffer of PATH_MAX bytes; false with errno set if there is no such path.
bool run_file_path(char *path, const char *name);
bool run_profile_path(char *path);
bool run_symbols_path(char *path, const char *key);
