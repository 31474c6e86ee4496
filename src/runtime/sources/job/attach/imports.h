// The slots through which a loaded program or library reaches MPI's functions.
#pragma once

#include "runtime/base/loaded_file.h"

typedef struct {
    const char *name;
    bool is_defined; // the module has that function itself
    void *target;    // NULL if it is not bound yet
} Import;

// Returns what a slot is to hold, or NULL to leave it.
typedef void *Redirector(Import import, void *data);

// Asks about each slot whose function is named like MPI's, in C or Fortran.
void imports_redirect(const LoadedFile *module, Redirector *redirect, void *data);
