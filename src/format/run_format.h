// How processes make up a run; profwrap-profile(5) is the manual.
//
//     profwrap.out/.home            empty; programs that start below the folder above write here
//     profwrap.out/symbols-UID/     as symbols/, for a user who does not own that folder
//     profwrap.out/RUN/NAME.prof.part   a process that has started or is writing. With no NAME.prof
//                                   beside it, the process has left no profile.
//     profwrap.out/RUN/run.ini      what prof-run knows: the label, and each repeat's times
//     profwrap.out/RUN/started      while prof-run runs: each program started, ended by a NUL
#pragma once

#include <stdint.h>

#define RUN_HOME_MARK ".home"
#define RUN_UNFINISHED_SUFFIX ".part"
#define RUN_RECORD_FILE "run.ini"
#define RUN_STARTED_FILE "started"

// prof-report asks the processes of a run for snapshots by giving a file a new mtime. Its name is
// this and the name of the run's folder. Being in memory, it costs nothing to look for.
#define RUN_REQUEST_PREFIX "/dev/shm/profwrap-"

// ProfileOrigin.pid_space is run_hash() of the first file's text, plus the second's inode.
#define RUN_BOOT_ID_PATH "/proc/sys/kernel/random/boot_id"
#define RUN_PID_SPACE_PATH "/proc/self/ns/pid"

enum { CHUNK_ORIGIN = 21 };

// CHUNK_ORIGIN, before the first thread: where a process belongs. The processes of a run that have
// the same `repeat` and `job` form one part, within which ranks are unique.
typedef struct {
    uint64_t job;          // a hash of its MPI job's identity, or 0
    uint64_t start_folder; // home_hash() of the folder where the run began
    uint64_t pid_space;    // a hash of the boot and the PID namespace that its pid belongs to
    uint32_t repeat;       // from 1 under prof-run, else 0
    uint32_t flags;
} ProfileOrigin;

typedef enum {
    ORIGIN_JOINED = 1,        // inherited its run from the program that started it
    ORIGIN_STEPPED_ASIDE = 2, // stopped recording for good, at a seccomp filter
    ORIGIN_LOST_CHILD = 4,    // after chroot, started a process that could not write
} ProfileOriginFlags;
