// Every declaration of one MPI. The generator reads the prototypes from this, preprocessed.
#pragma once

// Open MPI hides the functions that MPI-3 removed, but its library still has them.
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0

// MPICH has one mpi.h for both of its libraries.
#if defined LIBRARY_HAS_STANDARD_ABI && !defined MPI_ABI
#define MPI_ABI
#endif

#include <mpi.h>

#if defined OPEN_MPI && !defined LIBRARY_HAS_STANDARD_ABI && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

// Wrappers for one ABI would crash a library with another. src/mpi/cache.c says which it has.
#if defined LIBRARY_HAS_STANDARD_ABI != (defined MPI_ABI_VERSION && MPI_ABI_VERSION > 0) ||        \
    (!defined LIBRARY_HAS_STANDARD_ABI && defined LIBRARY_IS_OPEN_MPI != defined OPEN_MPI)
#error the mpi.h that was found is for another MPI or ABI than the library
#endif
