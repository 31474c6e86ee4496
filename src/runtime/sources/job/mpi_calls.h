// The runtime's side of format/mpi_interface.h.
#pragma once

#include "format/mpi_interface.h"

// What profwrap_mpi_is_concurrent returns.
extern bool mpi_is_concurrent __attribute__((visibility("hidden")));
