// The lists that templates/mpi/wrappers.c includes; that file describes them.
#pragma once

#include <glib.h>

typedef struct {
    GString *declared;
    GString *defined;
    GString *link_options; // a --wrap for each function that comes from an archive
    unsigned functions;    // how many are wrapped
} Generated;

// Wraps each function that has both a prototype (mpi/prototypes.h) and a definition in `exports`
// (mpi/libraries.h), with its Fortran forms.
Generated generate_wrappers(const GPtrArray *prototypes, GHashTable *exports);
void generated_clear(Generated *generated);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Generated, generated_clear)
