// Writing the profile, from anywhere: a signal handler, any thread, an exit. One thread writes at
// a time, with signals blocked; errno is kept, and a failure never disturbs the program.
#pragma once

#include "format/profile_format.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct Module Module;

// The process goes on, or may. A partial profile is skipped if another thread is writing.
void writer_save(ProfileEnding ending, int signal);

// The process is ending: also tells the user where the profile is. If it has no descriptor to
// spare, two of its own are closed.
void writer_finish(ProfileEnding ending, int signal);

// Writes a last, partial profile and ends the recording, as Source.step_aside describes.
void writer_step_aside(void);

// Around a call by which root may become `user`.
void writer_before_user_change(uid_t user);
void writer_after_user_change(void);

// Around a call that may change the root folder.
void writer_before_chroot(void);
void writer_after_chroot(void);

// For a library that may be deleted.
void writer_keep_symbols(Module *module);

// In a new process, and in a forked child: finds its place in a run.
void writer_start(void);
void writer_after_fork(void);

// As profwrap_join_job, but takes the one file of that rank, which stays empty until the next
// snapshot. False, with nothing changed, if another process has it.
bool profwrap_claim_rank(const char *job, int rank, int ranks);
