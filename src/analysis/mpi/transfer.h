// What an MPI call takes when nobody is late. The quickest calls of the same path and size, on any
// rank, are taken to be free of waiting (Mao et al., doi:10.1145/2642769.2642783). Where even those
// are far slower than such calls elsewhere in the program, the call always waits.
#pragma once

#include "analysis/mpi/sites.h"

// For each of the sites, the part of its timed calls' time that is not waiting, in ns. The caller
// frees the array.
double *transfer_times(const GPtrArray *sites);
