// share/compilers.yaml: the programs that matter in a build. Lists of names are for names_match().
#pragma once

#include "compiler/dialect.h"
#include "definition/definition.h"

typedef struct {
    const char *names;
    unsigned language;   // FACT_C, FACT_CXX or FACT_FORTRAN
    const char *dialect; // NULL if the compiler must be asked
    bool mpi;
    bool offloads; // it compiles every source for a device too
} CompilerRow;

typedef struct {
    CompilerRow **rows;
    Dialect **dialects;
    const char *launchers, *linkers, *strippers;
    const char *build_tools, *content_tools, *configurers;
    const char **variables; // that choose the compiler behind a wrapper
    GRegex *probes;         // files and folders of build systems' tests
    GHashTable *asked;      // the dialect of each compiler that had to be asked, by path
    ConfigFile *file;
} Compilers;

Compilers *compilers_load(GError **error);
void compilers_free(Compilers *compilers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compilers, compilers_free)

// The row of the compiler at this path, or NULL.
const CompilerRow *compilers_find(const Compilers *compilers, const char *path);

// How the compiler at this path reads its command line. If its row does not say, it is asked for
// its version, once: the answer is kept in the user's cache. Exits if share/options is damaged.
const Dialect *compilers_dialect(const Compilers *compilers, const CompilerRow *row,
                                 const char *path);

// All that a compiler prints when it is given one option; empty if it cannot be run.
char *compilers_ask(const char *path, const char *option);

// Adds to a cache's key what changes when another compiler comes to answer to this path.
void compilers_add_identity(const Compilers *compilers, GString *key, const char *path);

// The names of all that a build's interception must catch: compilers, launchers, linkers,
// strippers.
char *compilers_intercepted_names(const Compilers *compilers);
