// What a wrapper does besides timing. RULE_MPI_Name takes `run`, which makes the real call, and the
// arguments, which it may replace first. A function with a TRAFFIC_ macro gets one of the FORM_s.
//
// A rule may run twice for one call, under its MPI_ and PMPI_ names. Each part needs only the
// functions that it tests for, so a library with a subset of MPI is still measured.
#pragma once

// The bits of a handle, be it a number or a pointer.
#define KEY(handle) ((uint64_t)(uintptr_t)(handle))

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

#include "life.h"
#include "requests.h"
#include "traffic.h"

#define FORM_SIMPLE(run, moved, last)                                                              \
    const MPI_Status *const STATUS = NULL;                                                         \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS) {                                                           \
        traffic counted = moved;                                                                   \
        profwrap_mpi_moved(call, &counted);                                                        \
    }

#ifdef OWN_MPI_Get_count
#define FORM_STATUS(run, moved, status)                                                            \
    MPI_Status own_status = {0};                                                                   \
    if (call && status == MPI_STATUS_IGNORE)                                                       \
        status = &own_status;                                                                      \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS) {                                                           \
        MPI_Status *const STATUS = status;                                                         \
        traffic counted = moved;                                                                   \
        if (counted.in_status) {                                                                   \
            counted.received = bytes_in(status);                                                   \
            counted.received_tag = TAG_IN(status);                                                 \
            counted.in_status = false;                                                             \
        }                                                                                          \
        profwrap_mpi_moved(call, &counted);                                                        \
    }
#else
#define FORM_STATUS FORM_SIMPLE
#endif

#ifdef RULE_MPI_Wait
#define FORM_REQUEST(run, moved, request)                                                          \
    const MPI_Status *const STATUS = NULL;                                                         \
    result = run;                                                                                  \
    if (call && result == MPI_SUCCESS) {                                                           \
        ProfwrapHandle posted = {moved};                                                           \
        profwrap_mpi_posted(call, KEY(*request), &posted);                                         \
    }

#define FORM_PERSISTENT(run, moved, request)                                                       \
    const MPI_Status *const STATUS = NULL;                                                         \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS)                                                                     \
    profwrap_mpi_remember(KEY(*request), &(ProfwrapHandle){moved, .is_persistent = true})
#else
#define FORM_REQUEST FORM_SIMPLE
#define FORM_PERSISTENT(run, moved, request) result = run
#endif

// The names of open files.
#ifdef TRAFFIC_file_write

static void file_opened(ProfwrapMpiCall *call, MPI_File file, const char *name)
{
    ProfwrapHandle opened = {.traffic.file_operation = FILE_OTHER};
    if (!profwrap_mpi_recall(KEY(file), &opened)) {
        // The name may start with a kind of file system, as in "lustre:out.dat".
        const char *colon = strchr(name, ':');
        char *path = realpath(name, NULL);
        if (!path && colon)
            path = realpath(colon + 1, NULL);
        opened.traffic.file = path ? path : strdup(name);
        profwrap_mpi_remember(KEY(file), &opened);
    }
    if (call)
        profwrap_mpi_moved(call, &opened.traffic);
}

static void file_closing(ProfwrapMpiCall *call, const MPI_File *file)
{
    ProfwrapHandle opened;
    if (!file || !profwrap_mpi_take(KEY(*file), &opened))
        return;
    if (call)
        profwrap_mpi_moved(call, &opened.traffic);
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
