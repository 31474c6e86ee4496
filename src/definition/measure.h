// What to type once the program is built.
#pragma once

#include "definition/flags.h"

// Shell commands, with every word quoted as it needs.
typedef struct {
    char *run;        // runs the program so that it records; its arguments may be appended
    char *read;       // reads what that run recorded; NULL if the definition does not say
    const char *note; // what else the user should know, or NULL
} MeasureSteps;

// `link` is what is known of how the program was built: FACT_MPI and the compiler's family.
MeasureSteps *definition_steps_for(const Definition *definition, char *const *install,
                                   const char *program, const DefinitionCommand *link);

void definition_steps_free(MeasureSteps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeasureSteps, definition_steps_free)
