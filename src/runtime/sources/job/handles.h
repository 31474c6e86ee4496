// The requests and files that the MPI wrappers remember; format/mpi_interface.h has the rest.
#pragma once

#include "format/mpi_interface.h"

// Remembers a handle with another poster.
void handles_put(uint64_t key, const ProfwrapHandle *handle, struct MpiPlace *poster);
