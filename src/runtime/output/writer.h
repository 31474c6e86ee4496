// Writing the profile, from anywhere: a signal handler, any thread, an exit. One thread writes at
// a time, with signals blocked; errno is kept, and a failure never disturbs the program.
#pragma once

#include "format/profile_format.h"

#include <stdbool.h>

typedef struct Module Module;

// The process goes on, or may. A partial profile is skipped if another thread is writing.
void writer_save(ProfileEnding ending, int signal);

// The process is ending: also tells the user where the profile is.
void writer_finish(ProfileEnding ending, int signal);

// Before a library is unloaded, and perhaps deleted.
void writer_keep_symbols(Module *module);

void writer_after_fork(void);
