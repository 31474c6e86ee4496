// The functions that an mpi.h declares.
#pragma once

#include <glib.h>

typedef struct {
    char *name;            // MPI_... or MPIX_...
    char *result;          // its type
    GPtrArray *parameters; // their types, without names and without a final "..."
} Prototype;

// Reads preprocessed C. Returns an array of Prototype *, each name once, in the header's
// order; the caller unrefs it.
GPtrArray *prototypes_parse(const char *text);
