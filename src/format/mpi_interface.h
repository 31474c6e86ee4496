// What the generated MPI wrappers (templates/mpi) call in the runtime (runtime/sources/job). The
// wrappers know one MPI's types. The runtime keeps the state, since a program and each of its
// libraries have a copy of the wrappers.
//
// Programs hold the wrappers that they were linked with. So a function whose meaning changes needs
// a new name, and the old one a harmless definition: see runtime/sources/job/retired.c.
#pragma once

#include "format/callee.h"
#include "format/files_format.h"
#include "format/job_format.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    bool is_concurrent; // threads may be in MPI at the same time
    bool has_world;     // MPI_COMM_WORLD exists, which it need not in a program that uses sessions
} ProfwrapMpiState;

extern PROFWRAP_EXPORT ProfwrapMpiState profwrap_mpi;

// Each copy of the wrappers says where its code is, so that samples do not take it for the user's.
PROFWRAP_EXPORT void profwrap_mpi_wrappers_are_at(const char *begin, const char *end);

// Calls.

typedef struct {
    ProfwrapCallee callee;
    ProfileMpiRole role;
} ProfwrapMpiCallee;

// A call in progress.
typedef struct ProfwrapMpiCall ProfwrapMpiCall;

// Stands for a call made while MPI_Pcontrol has recording switched off.
#define PAUSED_CALL ((ProfwrapMpiCall *)1)

// Count and time a call. Entering gives NULL if it is not recorded, as when it is made by another
// wrapped call; leaving accepts that.
PROFWRAP_EXPORT ProfwrapMpiCall *profwrap_mpi_enter(const ProfwrapMpiCallee *callee, void *here);
PROFWRAP_EXPORT void profwrap_mpi_leave(ProfwrapMpiCall *call);

// A Fortran call is counted and timed where the program makes it. Its bytes are learnt when the
// MPI's Fortran layer calls the C function of the same name.
PROFWRAP_EXPORT ProfwrapMpiCall *profwrap_mpi_enter_fortran(const ProfwrapMpiCallee *callee,
                                                            void *here);

// The Fortran call of that function that the thread is in, or NULL. It is given out only once.
PROFWRAP_EXPORT ProfwrapMpiCall *profwrap_mpi_enclosing_call(const ProfwrapMpiCallee *callee);

// The call that a C function's bytes belong to: `own`, or the Fortran call around it, or NULL.
static inline ProfwrapMpiCall *profwrap_mpi_charged(const ProfwrapMpiCallee *callee,
                                                    ProfwrapMpiCall *own)
{
    return own == PAUSED_CALL ? NULL : own ? own : profwrap_mpi_enclosing_call(callee);
}

// A peer is 1 + a rank in MPI_COMM_WORLD, or 0 for none, or one of these.
#define PEER_UNKNOWN UINT32_MAX         // such as a spawned process
#define PEER_IN_STATUS (UINT32_MAX - 1) // the source in the status is a rank in MPI_COMM_WORLD

enum { EVERY_RANK = -1 };

// What one call, or one start of a persistent request, moves.
typedef struct {
    uint64_t sent, received;
    uint32_t to, from; // peers; a collective has none
    int32_t tag, received_tag;
    int32_t ranks_joined; // how many ranks a collective makes wait for each other, or EVERY_RANK
    bool in_status;       // what is received is known only at the request's completion
    bool is_one_sided;
    uint8_t file_operation; // what MPI-IO does to `file`: a ProfileFileOperation
    const char *file;
} ProfwrapTraffic;

// For a blocking call.
PROFWRAP_EXPORT void profwrap_mpi_moved(ProfwrapMpiCall *call, const ProfwrapTraffic *traffic);

// Requests and open files.

typedef struct {
    ProfwrapTraffic traffic;
    struct MpiPlace *poster; // the call path that started the request, until that completes
    bool is_persistent;
} ProfwrapHandle;

// `key` is the handle's bits. Remembering replaces; taking removes, and is false if there is none.
PROFWRAP_EXPORT void profwrap_mpi_remember(uint64_t key, const ProfwrapHandle *handle);
PROFWRAP_EXPORT bool profwrap_mpi_take(uint64_t key, ProfwrapHandle *handle);
PROFWRAP_EXPORT bool profwrap_mpi_recall(uint64_t key, ProfwrapHandle *handle);

// For a call that starts a request. The handle is remembered if its completion will matter.
PROFWRAP_EXPORT void profwrap_mpi_posted(ProfwrapMpiCall *call, uint64_t key,
                                         const ProfwrapHandle *handle);

// For a handle that has a poster. `call` may be NULL. The rest is from the status, and matters only
// with `in_status`.
PROFWRAP_EXPORT void profwrap_mpi_completed(ProfwrapMpiCall *call, const ProfwrapHandle *handle,
                                            uint64_t bytes, int source, int tag);

// Scratch memory for a call with many requests, without the program's malloc; NULL if there is
// none.
PROFWRAP_EXPORT void *profwrap_mpi_borrow(size_t size);
PROFWRAP_EXPORT void profwrap_mpi_give_back(void *memory);

// The life of the job. It runs while MPI_COMM_WORLD or any session is open.

typedef enum { OPEN_WORLD, OPEN_SESSION } ProfwrapMpiOpening;

PROFWRAP_EXPORT void profwrap_mpi_opening(void);
PROFWRAP_EXPORT void profwrap_mpi_opened(ProfwrapMpiOpening what, int rank, int ranks,
                                         bool is_concurrent);
PROFWRAP_EXPORT void profwrap_mpi_closing(ProfwrapMpiOpening what);
PROFWRAP_EXPORT void profwrap_mpi_closed(void);
PROFWRAP_EXPORT void profwrap_mpi_aborting(int code);
PROFWRAP_EXPORT void profwrap_mpi_pcontrol(int level);

// For runtime/sources/job/attach, which gives plain programs their wrappers.

// Runs a function whose time is set apart with that of MPI_Init.
PROFWRAP_EXPORT void profwrap_mpi_prepare(void (*function)(void));

// Has the report say that the program's MPI calls are missing, and why.
PROFWRAP_EXPORT void profwrap_mpi_unseen(const char *cause);
