// Every declaration of one MPI. The generator reads the prototypes from this, preprocessed.
#pragma once

// Open MPI hides the functions that MPI-3 removed, but its library still has them.
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0

#include <mpi.h>

#if defined OPEN_MPI && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
