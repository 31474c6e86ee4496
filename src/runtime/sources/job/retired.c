// What the MPI wrappers of release 0.1 call. A program that was linked with them still runs: its
// calls go on to its MPI, unrecorded.
#include "format/callee.h"

// Each of them takes 0 for "not recorded" or "not known", and then does nothing more.
static long nothing(void)
{
    return 0;
}

#define RETIRED(name) PROFWRAP_EXPORT long profwrap_##name(void) __attribute__((alias("nothing")))

RETIRED(mpi_begin);
RETIRED(mpi_begin_fortran);
RETIRED(mpi_fortran_call);
RETIRED(mpi_end);
RETIRED(mpi_count);
RETIRED(mpi_bytes_in);
RETIRED(mpi_is_concurrent);
RETIRED(mpi_control);
RETIRED(mpi_reach);
RETIRED(mpi_has_world);
RETIRED(mpi_started);
RETIRED(handle_put);
RETIRED(handle_put_receive);
RETIRED(handle_take);
RETIRED(handle_get);
