// What one thread records about its MPI calls, beside the counts and times in its tree.
#pragma once

#include "format/mpi_interface.h"
#include "runtime/base/arena.h"
#include "runtime/base/output.h"
#include "runtime/record/thread.h"
#include "runtime/sources/io/files.h"
#include "runtime/sources/job/lead_ups.h"
#include "runtime/sources/job/places.h"
#include "runtime/sources/job/transfers.h"

typedef struct MpiThread MpiThread;

// What a call has learnt so far.
struct ProfwrapMpiCall {
    MpiThread *owner;
    uintptr_t position; // on the thread's stack
    ProfwrapCall *recorded;
    MpiPlace *place;
    uint64_t size; // of what it has completed, in bytes
    uint32_t peer; // the last that it has dealt with
    int32_t tag;
    bool awaits_c_function; // a Fortran call whose bytes are yet to be learnt
    bool ends_step;
    uint8_t file_operation;
    File *file;
};

// Calls nest when MPI calls the program back, as for a reduction of its own.
enum { MOST_NESTED_CALLS = 8 };

struct MpiThread {
    ProfwrapMpiCall *innermost; // the first of `calls`, which is none, if it is outside MPI
    ProfwrapMpiCall calls[1 + MOST_NESTED_CALLS];
    uint64_t ticks; // in all timed calls
    MpiPlaces places;
    LeadUps lead_ups;
    Transfers transfers;
    struct Scratch *spare;
    Arena arena;
    const Thread *thread;
    MpiThread *next;
};

// NULL until the thread's first recorded MPI call.
extern __thread MpiThread *mpi_thread
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

// Sets `mpi_thread` and returns it; NULL if the thread is not recorded, or memory has run out.
MpiThread *mpi_thread_start(void);
