// The start and end of each MPI call, and what it moves: the hot path of format/mpi_interface.h.
#include "runtime/record/frames.h"
#include "runtime/sources/calls.h"
#include "runtime/sources/io/timed.h"
#include "runtime/sources/job/handles.h"
#include "runtime/sources/job/mpi_thread.h"
#include "runtime/sources/job/steps.h"

#include <string.h>

// A smaller send is copied at once, so its size tells nothing about the wait for its request.
enum { SMALLEST_AWAITED_SEND = 4096 };

static inline MpiPlace *place_of(const ProfwrapMpiCall *call)
{
    return places_get(&call->owner->places, &call->owner->arena, call->node, call->callee->role);
}

// NULL if there is no room.
static inline ProfwrapMpiCall *push_call(MpiThread *self, uintptr_t position)
{
    // A call that is not further up the stack was left by a jump or a throw from an error handler.
    ProfwrapMpiCall *outer = self->innermost;
    while (outer->position <= position)
        outer--;
    return outer < self->calls + MOST_NESTED_CALLS ? outer + 1 : NULL;
}

ProfwrapMpiCall *profwrap_mpi_enter(const ProfwrapMpiCallee *callee, void *here)
{
    if (__builtin_expect(job.is_paused, 0) && strcmp(callee->callee.name, "MPI_Pcontrol") != 0) {
        job.record.flags |= JOB_PAUSED;
        io_muted++;
        return PAUSED_CALL;
    }
    bool is_brief = callee->role == ROLE_LOCAL || callee->role == ROLE_POLL;
    ProfwrapCall *recorded = is_brief ? profwrap_call_begin_brief(&callee->callee, here)
                                      : profwrap_call_begin(&callee->callee, here);
    if (!recorded)
        return NULL;
    MpiThread *self = mpi_thread ? mpi_thread : mpi_thread_start();
    ProfwrapMpiCall *call = self ? push_call(self, (uintptr_t)here) : NULL;
    if (!call) {
        profwrap_call_end(recorded, 0, 0);
        return NULL;
    }
    *call = (ProfwrapMpiCall){self, (uintptr_t)here, callee, recorded,
                              .node = frame_of_call(self->thread, recorded)->node};
    if (__builtin_expect(trace_is_on, 0))
        self->transfers.call_start = clock_ticks();
    return self->innermost = call;
}

ProfwrapMpiCall *profwrap_mpi_enter_fortran(const ProfwrapMpiCallee *callee, void *here)
{
    ProfwrapMpiCall *call = profwrap_mpi_enter(callee, here);
    if (call && call != PAUSED_CALL)
        call->awaits_c_function = true;
    return call;
}

ProfwrapMpiCall *profwrap_mpi_enclosing_call(const ProfwrapMpiCallee *callee)
{
    ProfwrapMpiCall *call = mpi_thread ? mpi_thread->innermost : NULL;
    if (!call || !call->awaits_c_function ||
        (callee != call->callee && strcmp(callee->callee.name, call->callee->callee.name) != 0))
        return NULL;
    call->awaits_c_function = false;
    return call;
}

static void end_possible_wait(const ProfwrapMpiCall *call, uint64_t ticks)
{
    MpiThread *self = call->owner;
    MpiPlace *place = place_of(call);
    if (!place)
        return;
    if (ticks)
        place_add_timed_call(place, call->size, ticks);
    if (call->peer)
        place_vote(place, call->peer, call->tag, ticks + 1);
    if (call->callee->role != ROLE_POLL || call->peer)
        lead_ups_add_call(&self->lead_ups, &self->arena, place, ticks);
    if (call->ends_step)
        steps_end_one(&self->ticks, call->node);
}

void profwrap_mpi_leave(ProfwrapMpiCall *call)
{
    if (__builtin_expect(!call || call == PAUSED_CALL, 0)) {
        if (call)
            io_muted--;
        return;
    }
    MpiThread *self = call->owner;
    uint64_t ticks = profwrap_call_end(call->recorded, 0, 0);
    self->innermost = call - 1;
    if (self->innermost == self->calls)
        self->ticks += ticks;
    ProfileMpiRole role = call->callee->role;
    if (role == ROLE_POLL ? ticks || call->peer : role != ROLE_LOCAL)
        end_possible_wait(call, ticks);
    if (__builtin_expect(call->file != NULL, 0))
        file_add_call(call->file, call->file_operation, ticks, call->size);
    if (__builtin_expect(!steps_have_started, 0) && job.ranks)
        steps_start(&self->ticks);
}

static inline void count_sent(MpiThread *self, MpiPlace *place, const ProfwrapTraffic *traffic)
{
    *place->bytes_out += traffic->sent;
    if (!traffic->to)
        return;
    place_add_message(place, traffic->sent);
    if (job_has_peer(traffic->to))
        flow_add_message(&job.peers[traffic->to - 1].to, traffic->sent);
    if (__builtin_expect(trace_is_on, 0) && !traffic->is_one_sided)
        transfers_add(&self->transfers, false, traffic->to, traffic->tag, traffic->sent);
}

// Another thread may be completing a receive that this place posted.
static inline void count_received(MpiPlace *place, uint32_t from, uint64_t bytes)
{
    job_add(place->bytes_in, bytes);
    if (from)
        place_add_message(place, bytes);
}

static inline uint64_t larger_buffer(const ProfwrapTraffic *traffic)
{
    return traffic->sent > traffic->received ? traffic->sent : traffic->received;
}

static inline void count(ProfwrapMpiCall *call, MpiPlace *place, const ProfwrapTraffic *traffic)
{
    count_sent(call->owner, place, traffic);
    if (traffic->in_status)
        return;
    if (traffic->from || traffic->received)
        count_received(place, traffic->from, traffic->received);
    if (traffic->is_one_sided && job_has_peer(traffic->from))
        flow_add_message(&job.peers[traffic->from - 1].fetched, traffic->received);
    if (traffic->file) {
        call->file = files_by_name(traffic->file);
        call->file_operation = traffic->file_operation;
        call->size = larger_buffer(traffic);
    } else if (!traffic->to && !traffic->from && larger_buffer(traffic)) {
        place_add_message(place, larger_buffer(traffic));
    }
}

static inline void note_arrival(ProfwrapMpiCall *call, uint32_t from, int tag, uint64_t bytes)
{
    call->peer = from;
    call->tag = tag;
    if (__builtin_expect(trace_is_on, 0))
        transfers_add(&call->owner->transfers, true, from, tag, bytes);
}

void profwrap_mpi_moved(ProfwrapMpiCall *call, const ProfwrapTraffic *traffic)
{
    MpiPlace *place = place_of(call);
    if (!place)
        return;
    count(call, place, traffic);
    call->size = larger_buffer(traffic);
    call->peer = traffic->to;
    call->tag = traffic->tag;
    if (traffic->from && !traffic->is_one_sided)
        note_arrival(call, traffic->from, traffic->received_tag, traffic->received);
    call->ends_step = traffic->ranks_joined == EVERY_RANK ||
                      (traffic->ranks_joined && (uint32_t)traffic->ranks_joined == job.ranks);
}

void profwrap_mpi_posted(ProfwrapMpiCall *call, uint64_t key, const ProfwrapHandle *handle)
{
    MpiPlace *place = place_of(call);
    if (!place)
        return;
    const ProfwrapTraffic *traffic = &handle->traffic;
    count(call, place, traffic);
    if (traffic->from || handle->is_persistent || larger_buffer(traffic) >= SMALLEST_AWAITED_SEND)
        handles_put(key, handle, place);
}

void profwrap_mpi_completed(ProfwrapMpiCall *call, const ProfwrapHandle *handle, uint64_t bytes,
                            int source, int tag)
{
    const ProfwrapTraffic *traffic = &handle->traffic;
    uint32_t from = traffic->is_one_sided ? 0 : traffic->from;
    if (from == PEER_IN_STATUS)
        from = source < 0 ? 0 : source + 1;
    if (traffic->in_status)
        count_received(handle->poster, from, bytes);
    if (!call)
        return;
    call->size += traffic->in_status ? bytes : larger_buffer(traffic);
    if (from && traffic->in_status) {
        note_arrival(call, from, tag, bytes);
    } else if (from) {
        note_arrival(call, from, traffic->received_tag, traffic->received);
    } else if (!call->peer) {
        call->peer = traffic->to;
        call->tag = traffic->tag;
    }
}
