// share/compilers.yaml: the programs that matter in a build. Lists of names are for names_match().
#pragma once

#include "definition/definition.h"

typedef struct {
    const char *names;
    unsigned language;  // FACT_C, FACT_CXX or FACT_FORTRAN
    const char *family; // NULL if only a trial can tell
    bool mpi;
} CompilerRow;

typedef struct {
    CompilerRow **rows;
    const char *launchers, *linkers, *strippers;
    const char *build_tools, *content_tools, *configurers;
    const char **variables; // that choose the compiler behind a wrapper
    GRegex *probes;         // files and folders of build systems' tests
    ConfigFile *file;
} Compilers;

Compilers *compilers_load(GError **error);
void compilers_free(Compilers *compilers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilers, compilers_free)

// The row of the compiler at this path, or NULL.
const CompilerRow *compilers_find(const Compilers *compilers, const char *path);

// The names of all that a build's interception must catch: compilers, launchers, linkers,
// strippers.
char *compilers_intercepted_names(const Compilers *compilers);
