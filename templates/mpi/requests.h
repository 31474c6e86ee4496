// Following requests to their completion. Only then is the size of a received message known; it is
// credited to the call that posted the receive.
#pragma once

#ifdef OWN_MPI_Get_count

static uint64_t bytes_in(MPI_Status *status)
{
#ifdef OPEN_MPI
    // Its MPI_Get_count costs as much as all our own counting. Programs hold these structures, so
    // the field is part of its ABI.
    return status->_ucount;
#endif
    int count = 0;
    OWN_MPI_Get_count(status, MPI_BYTE, &count);
#ifdef OWN_MPI_Get_elements_x
    MPI_Count large = 0;
    if (count == MPI_UNDEFINED && OWN_MPI_Get_elements_x(status, MPI_BYTE, &large) == MPI_SUCCESS)
        return large > 0 ? large : 0;
#endif
    return count > 0 ? count : 0;
}

#endif

#if defined OWN_MPI_Get_count && defined OWN_MPI_Wait

__attribute__((always_inline)) static inline void
start_request(ProfwrapCall *call, MPI_Request request, ProfwrapHandle *handle)
{
    if (call && !handle->traffic.in_status)
        profwrap_mpi_count(call, &handle->traffic);
    handle->received = call && handle->traffic.in_status ? profwrap_mpi_bytes_in(call) : NULL;
    if (handle->persistent)
        profwrap_handle_put(KEY(request), handle);
    else if (handle->received)
        profwrap_handle_put_receive(KEY(request), handle->received);
}

enum { FEW_REQUESTS = 32 };

// The requests of a call that may start or complete some.
typedef struct {
    int count;
    const MPI_Request *requests;
    // With threads, a completed request's handle may be given out again before this call has
    // looked it up. So what is known is taken out of the table first, and put back if need be.
    bool taken_first;
    struct Watched {
        MPI_Request request;
        bool is_held;
        ProfwrapHandle handle;
    } * watched, few[FEW_REQUESTS];
    MPI_Status *statuses, few_statuses[FEW_REQUESTS];
} Watch;

static inline void take(struct Watched *watched)
{
    watched->is_held = profwrap_handle_take(KEY(watched->request), &watched->handle);
}

static void watch_begin(Watch *watch, int count, const MPI_Request *requests)
{
    watch->statuses = watch->few_statuses;
    watch->watched = count <= FEW_REQUESTS ? watch->few : malloc(count * sizeof *watch->watched);
    watch->count = requests && watch->watched && count > 0 ? count : 0;
    watch->requests = requests;
    watch->taken_first = profwrap_mpi_is_concurrent();
    for (int i = 0; i < watch->count; i++) {
        watch->watched[i].request = requests[i];
        watch->watched[i].is_held = false;
        if (watch->taken_first)
            take(&watch->watched[i]);
    }
}

// The caller's statuses, or ours if it ignores them.
static MPI_Status *watch_statuses(Watch *watch, MPI_Status *given)
{
    if (given != MPI_STATUSES_IGNORE || !watch->count)
        return given;
    if (watch->count > FEW_REQUESTS)
        watch->statuses = malloc(watch->count * sizeof *watch->statuses);
    if (watch->statuses)
        return watch->statuses;
    watch->count = 0;
    return given;
}

// What is known about a request, or NULL. Unless `is_held` is then cleared, it is kept.
static inline struct Watched *watch_hold(Watch *watch, int index)
{
    if (index < 0 || index >= watch->count)
        return NULL;
    struct Watched *watched = &watch->watched[index];
    if (!watch->taken_first)
        take(watched);
    return watched->is_held ? watched : NULL;
}

// The rest of such a status is garbage.
static bool was_cancelled(MPI_Status *status)
{
    int cancelled = 0;
#ifdef OPEN_MPI
    cancelled = status->_cancelled;
#elif defined OWN_MPI_Test_cancelled
    OWN_MPI_Test_cancelled(status, &cancelled);
#endif
    return cancelled;
}

static inline void watch_completed(Watch *watch, int index, MPI_Status *status)
{
    struct Watched *watched = watch_hold(watch, index);
    if (!watched)
        return;
    uint64_t *received = watched->handle.received;
    uint64_t size = received && !was_cancelled(status) ? bytes_in(status) : 0;
    if (size && watch->taken_first)
        __atomic_fetch_add(received, size, __ATOMIC_RELAXED);
    else if (size)
        *received += size;
    watched->handle.received = NULL;
    watched->is_held = watched->handle.persistent;
}

// `indices` is NULL if the first `count` requests completed.
static void watch_all_completed(Watch *watch, int count, const int *indices, MPI_Status *statuses)
{
    for (int i = 0; i < count && i < watch->count; i++)
        watch_completed(watch, indices ? indices[i] : i, &statuses[i]);
}

static void watch_started(Watch *watch, ProfwrapCall *call)
{
    for (int i = 0; i < watch->count; i++) {
        struct Watched *watched = watch_hold(watch, i);
        if (watched) {
            start_request(call, watch->requests[i], &watched->handle);
            watched->is_held = false;
        }
    }
}

static void watch_end(Watch *watch, int result)
{
    for (int i = 0; i < watch->count; i++) {
        struct Watched *watched = &watch->watched[i];
        bool is_gone = watch->requests[i] == MPI_REQUEST_NULL;
        if (result != MPI_SUCCESS && is_gone)
            watch_hold(watch, i);
        else if (watched->is_held && !is_gone)
            profwrap_handle_put(KEY(watch->requests[i]), &watched->handle);
    }
    if (watch->watched != watch->few)
        free(watch->watched);
    if (watch->statuses != watch->few_statuses)
        free(watch->statuses);
}

#define WATCH(count, requests, before, run, on_success)                                            \
    Watch watch;                                                                                   \
    watch_begin(&watch, count, requests);                                                          \
    before;                                                                                        \
    result = run;                                                                                  \
    if (result == MPI_SUCCESS) {                                                                   \
        on_success;                                                                                \
    }                                                                                              \
    watch_end(&watch, result)

// Completes at most one request, whose index is `completed`.
#define COMPLETE_ONE(run, count, requests, status, completed)                                      \
    WATCH(count, requests, status = status == MPI_STATUS_IGNORE ? watch.statuses : status, run,    \
          watch_completed(&watch, completed, status))

#define COMPLETE_MANY(run, count, requests, statuses, completed, indices)                          \
    WATCH(count, requests, statuses = watch_statuses(&watch, statuses), run,                       \
          watch_all_completed(&watch, completed, indices, statuses))

// clang-format off
#define RULE_MPI_Wait(run, request, status) COMPLETE_ONE(run, 1, request, status, 0)
#define RULE_MPI_Test(run, request, done, status) COMPLETE_ONE(run, 1, request, status, *done ? 0 : -1)
#define RULE_MPI_Waitany(run, count, requests, index, status) \
    COMPLETE_ONE(run, count, requests, status, *index)
#define RULE_MPI_Testany(run, count, requests, index, done, status) \
    COMPLETE_ONE(run, count, requests, status, *done ? *index : -1)
#define RULE_MPI_Waitall(run, count, requests, statuses) \
    COMPLETE_MANY(run, count, requests, statuses, count, NULL)
#define RULE_MPI_Testall(run, count, requests, done, statuses) \
    COMPLETE_MANY(run, count, requests, statuses, *done ? count : 0, NULL)
#define RULE_MPI_Waitsome(run, count, requests, completed, indices, statuses) \
    COMPLETE_MANY(run, count, requests, statuses, *completed, indices)
#define RULE_MPI_Testsome RULE_MPI_Waitsome
#define RULE_MPI_Startall(run, count, requests) \
    WATCH(count, requests, , run, watch_started(&watch, call))
#define RULE_MPI_Start(run, request) RULE_MPI_Startall(run, 1, request)
#define RULE_MPI_Request_free(run, request) WATCH(1, request, , run, watch_hold(&watch, 0))
// clang-format on

#endif
