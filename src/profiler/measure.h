// What to type once the program is built.
#pragma once

#include "profiler/flags.h"

// Shell commands, with every word quoted as it needs.
typedef struct profiler_steps {
    char *run;        // runs the program so that it records; its arguments may be appended
    char *read;       // reads what that run recorded; NULL if the definition does not say
    const char *note; // what else the user should know, or NULL
} profiler_steps;

// `link` is what is known of how the program was built: FACT_MPI and the compiler's family.
profiler_steps *profiler_steps_for(const profiler *definition, char *const *install,
                                   const char *program, const struct profiler_command *link);

void profiler_steps_free(profiler_steps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(profiler_steps, profiler_steps_free)
