// What a wrapper does besides timing. RULE_MPI_Name takes `run`, which makes the real call, and the
// arguments, which it may replace first. A function with a TRAFFIC_ macro gets one of the FORM_s.
//
// A rule may run twice for one call, under its MPI_ and PMPI_ names. Each part needs only the
// functions that it tests for, so a library with a subset of MPI is still measured.
#pragma once

// The bits of a handle, be it a number or a pointer.
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

#include "requests.h"
#include "traffic.h"

#define FORM_SIMPLE(run, moved, last)                                                              \
    enum { HAS_STATUS = false };                                                                   \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS) {                                                           \
        traffic counted = moved;                                                                   \
        profwrap_mpi_count(call, &counted);                                                        \
    }

#ifdef OWN_MPI_Get_count
#define FORM_STATUS(run, moved, status)                                                            \
    enum { HAS_STATUS = true };                                                                    \
    MPI_Status own_status = {0};                                                                   \
    if (call && status == MPI_STATUS_IGNORE)                                                       \
        status = &own_status;                                                                      \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS) {                                                           \
        traffic counted = moved;                                                                   \
        if (counted.in_status)                                                                     \
            counted.received = bytes_in(status);                                                   \
        profwrap_mpi_count(call, &counted);                                                        \
    }
#else
#define FORM_STATUS FORM_SIMPLE
#endif

#ifdef RULE_MPI_Wait
#define FORM_REQUEST(run, moved, request)                                                          \
    enum { HAS_STATUS = false };                                                                   \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS)                                                             \
    start_request(call, *request, &(ProfwrapHandle){moved})

#define FORM_PERSISTENT(run, moved, request)                                                       \
    enum { HAS_STATUS = false };                                                                   \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    start_request(NULL, *request, &(ProfwrapHandle){moved, .persistent = true})
#else
#define FORM_REQUEST FORM_SIMPLE
#define FORM_PERSISTENT(run, moved, request) result = run
#endif

// The life of the job.

static void share_from_first_rank(uint64_t *number)
{
#if defined OWN_MPI_Bcast && defined OWN_MPI_Get_count
    OWN_MPI_Bcast(number, sizeof *number, MPI_BYTE, 0, MPI_COMM_WORLD);
#endif
}

static void initialised(void)
{
    if (!profwrap_mpi_reach(JOB_RUNNING, 0))
        return;
    int rank = 0, ranks = 1;
    bool concurrent = false;
#if defined OWN_MPI_Comm_rank && defined OWN_MPI_Comm_size
    OWN_MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    OWN_MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
#ifdef OWN_MPI_Query_thread
    int level = MPI_THREAD_MULTIPLE;
    OWN_MPI_Query_thread(&level);
    concurrent = level == MPI_THREAD_MULTIPLE;
#endif
    profwrap_mpi_started(rank, ranks, concurrent, share_from_first_rank);
}

#define RULE_MPI_Init(run, ...)                                                                    \
    profwrap_mpi_reach(JOB_INITIALIZING, 0);                                                       \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    initialised()
#define RULE_MPI_Init_thread RULE_MPI_Init

#define RULE_MPI_Finalize(run, ...)                                                                \
    profwrap_mpi_reach(JOB_FINALIZING, 0);                                                         \
    result = run;                                                                                  \
    profwrap_mpi_reach(JOB_FINALIZED, 0)

#define RULE_MPI_Abort(run, comm, code)                                                            \
    profwrap_mpi_reach(JOB_ABORTED, code);                                                         \
    result = run

#define RULE_MPI_Pcontrol(run, level)                                                              \
    result = run;                                                                                  \
    profwrap_mpi_control(level)

// The names of open files.
#ifdef TRAFFIC_file_write

static void file_opened(ProfwrapCall *call, MPI_File file, const char *name)
{
    ProfwrapHandle opened = {.traffic.file_operation = FILE_OTHER};
    if (!profwrap_handle_get(KEY(file), &opened)) {
        // The name may start with a kind of file system, as in "lustre:out.dat".
        const char *colon = strchr(name, ':');
        char *path = realpath(name, NULL);
        if (!path && colon)
            path = realpath(colon + 1, NULL);
        opened.traffic.file = path ? path : strdup(name);
        profwrap_handle_put(KEY(file), &opened);
    }
    if (call)
        profwrap_mpi_count(call, &opened.traffic);
}

static void file_closing(ProfwrapCall *call, const MPI_File *file)
{
    ProfwrapHandle opened;
    if (!file || !profwrap_handle_take(KEY(*file), &opened))
        return;
    if (call)
        profwrap_mpi_count(call, &opened.traffic);
    free((char *)opened.traffic.file);
}

#define RULE_MPI_File_open(run, comm, name, mode, info, file)                                      \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    file_opened(call, *file, name)

#define RULE_MPI_File_close(run, file)                                                             \
    file_closing(call, file);                                                                      \
    result = run

#endif
