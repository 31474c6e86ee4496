// Following requests to their completion. Only then is the size of a received message known; it is
// credited to the call that posted the receive.
#pragma once

#include "peers.h"

#ifdef OWN_MPI_Get_count

// MPI_Get_count costs as much as all our own counting. Programs hold these structures, so their
// fields are part of each MPI's ABI.
#if defined OPEN_MPI && !defined LIBRARY_HAS_STANDARD_ABI
#define bytes_in(status) ((status)->_ucount)
#define was_cancelled(status) ((status)->_cancelled)
#elif MPICH_NUMVERSION >= 30100300 && !defined LIBRARY_HAS_STANDARD_ABI
#define bytes_in(status)                                                                           \
    ((uint64_t)((uint32_t)(status)->count_hi_and_cancelled >> 1) << 32 |                           \
     (uint32_t)(status)->count_lo)
#define was_cancelled(status) ((status)->count_hi_and_cancelled & 1)
#else

static uint64_t bytes_in(MPI_Status *status)
{
    int count = 0;
    OWN_MPI_Get_count(status, MPI_BYTE, &count);
#ifdef OWN_MPI_Get_elements_x
    MPI_Count large = 0;
    if (count == MPI_UNDEFINED && OWN_MPI_Get_elements_x(status, MPI_BYTE, &large) == MPI_SUCCESS)
        return large > 0 ? large : 0;
#endif
    return count > 0 ? count : 0;
}

static bool was_cancelled(MPI_Status *status)
{
    int cancelled = 0;
#ifdef OWN_MPI_Test_cancelled
    OWN_MPI_Test_cancelled(status, &cancelled);
#endif
    return cancelled;
}

#endif
#endif

#if defined OWN_MPI_Get_count && defined OWN_MPI_Wait

enum { FEW_REQUESTS = 16 };

// The requests of a call that may complete some. MPI overwrites those that it completes.
typedef struct {
    int count;
    MPI_Request *before;
    MPI_Status *statuses; // for a caller that ignores them
    // With threads, a completed request's handle may be given out again before this call has
    // looked it up. So what is known is taken out of the table first, and put back if need be.
    struct Taken {
        bool is_known;
        ProfwrapHandle handle;
    } * taken;
    void *borrowed;
} Watch;

typedef struct {
    MPI_Request before[FEW_REQUESTS];
    MPI_Status statuses[FEW_REQUESTS];
    struct Taken taken[FEW_REQUESTS];
} WatchRoom;

ALWAYS_INLINE Watch watch_begin(int count, const MPI_Request *requests, WatchRoom *room)
{
    Watch watch = {requests && count > 0 ? count : 0, room->before, room->statuses, room->taken};
    if (watch.count > FEW_REQUESTS) {
        size_t each = sizeof *watch.taken + sizeof *watch.statuses + sizeof *watch.before;
        if (!(watch.borrowed = profwrap_mpi_borrow(count * each)))
            return (Watch){0, room->before, room->statuses};
        watch.taken = watch.borrowed;
        watch.statuses = (MPI_Status *)(watch.taken + count);
        watch.before = (MPI_Request *)(watch.statuses + count);
        memcpy(watch.before, requests, count * sizeof *requests);
    } else {
        for (int i = 0; i < watch.count; i++)
            watch.before[i] = requests[i];
    }
    if (!profwrap_mpi.is_concurrent)
        watch.taken = NULL;
    for (int i = 0; watch.taken && i < watch.count; i++)
        watch.taken[i].is_known = requests[i] != MPI_REQUEST_NULL &&
                                  profwrap_mpi_take(KEY(requests[i]), &watch.taken[i].handle);
    return watch;
}

ALWAYS_INLINE void watch_completed(ProfwrapMpiCall *call, const Watch *watch, int index,
                                   MPI_Status *status)
{
    if (index < 0 || index >= watch->count)
        return;
    struct Taken own, *taken = watch->taken ? &watch->taken[index] : &own;
    if (!watch->taken)
        own.is_known = profwrap_mpi_take(KEY(watch->before[index]), &own.handle);
    if (!taken->is_known)
        return;
    ProfwrapHandle *handle = &taken->handle;
    if (handle->poster && !handle->traffic.in_status)
        profwrap_mpi_completed(call, handle, 0, 0, 0);
    else if (handle->poster && !was_cancelled(status))
        profwrap_mpi_completed(call, handle, bytes_in(status), SOURCE_IN(status), TAG_IN(status));
    handle->poster = NULL;
    if (handle->is_persistent)
        profwrap_mpi_remember(KEY(watch->before[index]), handle);
    taken->is_known = false;
}

ALWAYS_INLINE void watch_end(const Watch *watch, const MPI_Request *requests, int result)
{
    for (int i = 0; (watch->taken || result != MPI_SUCCESS) && i < watch->count; i++) {
        bool is_gone = requests[i] == MPI_REQUEST_NULL;
        if (watch->taken && watch->taken[i].is_known && !is_gone)
            profwrap_mpi_remember(KEY(requests[i]), &watch->taken[i].handle);
        else if (!watch->taken && is_gone)
            profwrap_mpi_take(KEY(watch->before[i]), &(ProfwrapHandle){0});
    }
    if (watch->borrowed)
        profwrap_mpi_give_back(watch->borrowed);
}

// Completes `completed` requests: those at `indices`, or the first ones if that is NULL.
#define COMPLETE(run, number, requests, given, ignored, completed, indices)                        \
    WatchRoom room;                                                                                \
    Watch watch = watch_begin(number, requests, &room);                                            \
    if (given == ignored && watch.count)                                                           \
        given = watch.statuses;                                                                    \
    result = run;                                                                                  \
    const int *which = indices;                                                                    \
    for (int i = 0; result == MPI_SUCCESS && i < watch.count && i < (completed); i++)              \
        watch_completed(call, &watch, which ? which[i] : i, &given[i]);                            \
    watch_end(&watch, requests, result)

static void requests_started(ProfwrapMpiCall *call, int count, const MPI_Request *requests)
{
    ProfwrapHandle handle;
    for (int i = 0; i < count; i++)
        if (profwrap_mpi_recall(KEY(requests[i]), &handle))
            profwrap_mpi_posted(call, KEY(requests[i]), &handle);
}

// clang-format off
#define RULE_MPI_Wait(run, request, status) \
    COMPLETE(run, 1, request, status, MPI_STATUS_IGNORE, 1, NULL)
#define RULE_MPI_Test(run, request, done, status) \
    COMPLETE(run, 1, request, status, MPI_STATUS_IGNORE, *done != 0, NULL)
#define RULE_MPI_Waitany(run, count, requests, index, status) \
    COMPLETE(run, count, requests, status, MPI_STATUS_IGNORE, 1, index)
#define RULE_MPI_Testany(run, count, requests, index, done, status) \
    COMPLETE(run, count, requests, status, MPI_STATUS_IGNORE, *done != 0, index)
#define RULE_MPI_Waitall(run, count, requests, statuses) \
    COMPLETE(run, count, requests, statuses, MPI_STATUSES_IGNORE, count, NULL)
#define RULE_MPI_Testall(run, count, requests, done, statuses) \
    COMPLETE(run, count, requests, statuses, MPI_STATUSES_IGNORE, *done ? count : 0, NULL)
#define RULE_MPI_Waitsome(run, count, requests, completed, indices, statuses) \
    COMPLETE(run, count, requests, statuses, MPI_STATUSES_IGNORE, *completed, indices)
#define RULE_MPI_Testsome RULE_MPI_Waitsome
#define RULE_MPI_Startall(run, count, requests) \
    result = run; \
    if (call && result == MPI_SUCCESS) \
        requests_started(call, count, requests)
#define RULE_MPI_Start(run, request) RULE_MPI_Startall(run, 1, request)
#define RULE_MPI_Request_free(run, request) \
    if (request) \
        profwrap_mpi_take(KEY(*request), &(ProfwrapHandle){0}); \
    result = run
// clang-format on

#endif
