// What the generated MPI wrappers (templates/mpi) call in the runtime (runtime/sources/job). The wrappers
// know one MPI's types. The runtime keeps the state, since a program and each of its libraries have
// a copy of the wrappers.
#pragma once

#include "format/callee.h"
#include "format/files_format.h"
#include "format/job_format.h"

#include <stdbool.h>
#include <stddef.h>

// Stands for a call made while MPI_Pcontrol has recording switched off.
#define PAUSED_CALL ((ProfwrapCall *)1)

// Count and time a call. Beginning gives NULL if it is not recorded, as when it is made by another
// wrapped call; ending accepts that.
PROFWRAP_EXPORT ProfwrapCall *profwrap_mpi_begin(const ProfwrapCallee *callee, void *here);
PROFWRAP_EXPORT void profwrap_mpi_end(ProfwrapCall *call);

// A Fortran call is counted and timed where the program makes it. Its bytes are learnt when the
// MPI's Fortran layer calls the C function of the same name.
PROFWRAP_EXPORT ProfwrapCall *profwrap_mpi_begin_fortran(const ProfwrapCallee *callee, void *here);

// The Fortran call of that function that the thread is in, or NULL. It is given out only once.
PROFWRAP_EXPORT ProfwrapCall *profwrap_mpi_fortran_call(const ProfwrapCallee *callee);

// The call that a C function's bytes belong to: `own`, or the Fortran call around it, or NULL.
static inline ProfwrapCall *profwrap_mpi_charged(const ProfwrapCallee *callee, ProfwrapCall *own)
{
    return own == PAUSED_CALL ? NULL : own ? own : profwrap_mpi_fortran_call(callee);
}

// What one call, or one start of a persistent request, moves.
typedef struct {
    uint64_t sent, received;
    uint32_t to, from; // 1 + a rank in MPI_COMM_WORLD, or 0. Only MPI_Get and its kin have `from`.
    bool in_status;    // the bytes received are known only from the status
    uint8_t file_operation; // what MPI-IO does to `file`: an ProfileFileOperation
    const char *file;
} ProfwrapTraffic;

PROFWRAP_EXPORT void profwrap_mpi_count(ProfwrapCall *call, const ProfwrapTraffic *traffic);

// Where the call's bytes received are summed. The address stays valid, for those known only later.
PROFWRAP_EXPORT uint64_t *profwrap_mpi_bytes_in(ProfwrapCall *call);

// What is remembered about a request or an open file.
typedef struct {
    ProfwrapTraffic traffic;
    uint64_t *received; // of the call that posted a receive, until that completes
    bool persistent;
} ProfwrapHandle;

// `key` is the handle's bits. Putting replaces; taking removes, and is false if there is none.
PROFWRAP_EXPORT void profwrap_handle_put(uint64_t key, const ProfwrapHandle *handle);
// The same for a plain receive, which is common enough to be spared the copying.
PROFWRAP_EXPORT void profwrap_handle_put_receive(uint64_t key, uint64_t *received);
PROFWRAP_EXPORT bool profwrap_handle_take(uint64_t key, ProfwrapHandle *handle);
PROFWRAP_EXPORT bool profwrap_handle_get(uint64_t key, ProfwrapHandle *handle);

// Whether threads may be in MPI at the same time. True unless MPI_Init says otherwise.
PROFWRAP_EXPORT bool profwrap_mpi_is_concurrent(void);

PROFWRAP_EXPORT void profwrap_mpi_control(int level);

// Notes how far the process has got. Returns false if it was there already.
PROFWRAP_EXPORT bool profwrap_mpi_reach(ProfileJobStage stage, int abort_code);

// Whether MPI_COMM_WORLD exists, which it need not in a program that uses sessions.
PROFWRAP_EXPORT bool profwrap_mpi_has_world(void);

// At the end of MPI_Init. If the launcher does not tell which job this is, `share` must give every
// rank the number that rank 0 passes to it.
PROFWRAP_EXPORT void profwrap_mpi_started(int rank, int ranks, bool concurrent,
                                          void (*share)(uint64_t *number));
