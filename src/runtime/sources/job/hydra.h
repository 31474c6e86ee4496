// Hydra, the mpiexec of MPICH and its kin, puts no name for the job into the environment. The
// proxy that it runs on each node has to serve instead.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A number that all ranks get alike, or 0. `pmi_fd` is the rank's socket to its proxy. Under
// another launcher that has such a socket, the ranks that share a proxy get the same.
uint64_t hydra_identity(int pmi_fd, bool on_one_node);

// On several nodes, that number comes from mpiexec's port, which a later job may get again. This
// makes it unique, and may be called only while MPI is initialised and idle.
uint64_t hydra_identity_after_init(uint64_t identity);
