// What to add to one compiler command. This is the only source of a profiler's flags.
#pragma once

#include "definition/definition.h"

typedef struct {
    unsigned facts;               // DefinitionFact
    const char *family;           // of the compiler, as in share/compilers.yaml: "gcc", "clang"...
    const char *const *arguments; // the user's, ending in NULL; may be NULL
    const char *mpirun;           // what starts the program that it links; NULL for plain mpirun
} DefinitionCommand;

// The command becomes:  environment  prefix  COMPILER  link  ARGUMENTS  compile  libraries
// Each array holds strings, and is empty when there is nothing to add.
typedef struct {
    GPtrArray *environment;  // NAME=VALUE
    GPtrArray *prefix;       // goes before the compiler, and in place of a launcher such as ccache
    GPtrArray *compiler;     // replaces the compiler
    GPtrArray *compile;      // only with FACT_COMPILE
    GPtrArray *link;         // only with FACT_LINK; works anywhere before an explicit MPI library
    GPtrArray *libraries;    // only with FACT_LINK; must follow the objects
    GPtrArray *conflicts;    // arguments to take out
    bool plain_dependencies; // the plain compiler must write the file that -MD asks for
    const char *skip;        // why this cannot be instrumented; then only <profwrap.h> is found
} DefinitionFlags;

// `install` is from definition_find_install(). Runs nothing.
DefinitionFlags *definition_flags_for(const Definition *definition, char *const *install,
                                      const DefinitionCommand *command);

bool definition_condition_holds(const RuleCondition *rule, const DefinitionCommand *command);

// No flags at all.
DefinitionFlags *definition_flags_new(const char *skip);
void definition_flags_free(DefinitionFlags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DefinitionFlags, definition_flags_free)
