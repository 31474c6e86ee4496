// The start and end of each MPI call, and what it moves: the hot path of format/mpi_interface.h.
#include "runtime/sources/io/timed.h"
#include "runtime/sources/job/handles.h"
#include "runtime/sources/job/mpi_thread.h"
#include "runtime/sources/job/steps.h"
#include "runtime/sources/wrapped.h"

#include <string.h>

// A smaller send is copied at once, so its size tells nothing about the wait for its request.
enum { SMALLEST_AWAITED_SEND = 4096 };

// Reading the clock twice costs more than all the rest. So where calls are brief and follow each
// other closely, only one in so many is timed, and samples give the others their time.
#define BRIEF_TICKS (3 * NOMINAL_TICKS_PER_US)
#define CLOSE_TICKS (10 * NOMINAL_TICKS_PER_US)
enum { FIRST_TIMED_CALLS = 256, CALLS_PER_TIMED = 61 };

static inline bool is_to_be_timed(const MpiThread *self, MpiPlace *place)
{
    if (place->reads_clock)
        return false;
    // The call that follows some work is the one that is likely to wait.
    if (!place->untimed_calls || (lead_ups_are_fresh(&self->lead_ups) &&
                                  place->role != ROLE_LOCAL && place->role != ROLE_POLL))
        return true;
    place->untimed_calls--;
    return false;
}

static void plan_timing(MpiPlace *place, uint64_t ticks, uint64_t now)
{
    uint64_t calls = place->node->calls;
    bool are_close = now - place->last_timed_tick < (calls - place->last_timed_call) * CLOSE_TICKS;
    bool are_many = calls >= FIRST_TIMED_CALLS && !trace_is_on;
    place->untimed_calls = are_many && are_close && ticks < BRIEF_TICKS ? CALLS_PER_TIMED - 1 : 0;
    place->last_timed_call = calls;
    place->last_timed_tick = now;
}

// NULL when memory runs out.
static inline MpiPlace *prepared_place(const ProfwrapMpiCall *call)
{
    return place_prepare(call->place, &call->owner->arena) ? call->place : NULL;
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
    uintptr_t position = call_position(here);
    Thread *thread = wrapped_claim(NODE_MPI, position);
    if (!thread)
        return NULL;
    MpiThread *self = mpi_thread ? mpi_thread : mpi_thread_start();
    Node *node = self ? wrapped_count(thread, &callee->callee, position) : NULL;
    MpiPlace *place = node ? node->attached : NULL;
    if (__builtin_expect(node && !place, 0))
        place = places_add(&self->places, &self->arena, node, callee->role);
    ProfwrapMpiCall *call = place ? push_call(self, position) : NULL;
    ProfwrapCall *recorded =
        call ? wrapped_begin(thread, node, position, is_to_be_timed(self, place)) : NULL;
    if (recorded) {
        *call = (ProfwrapMpiCall){self, position, recorded, .place = place};
        self->innermost = call;
        if (__builtin_expect(trace_is_on, 0))
            self->transfers.call_start = clock_ticks();
    }
    frames_release(thread);
    return recorded ? call : NULL;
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
        (callee->callee.name != call->place->node->callee.name &&
         strcmp(callee->callee.name, call->place->node->callee.name) != 0))
        return NULL;
    call->awaits_c_function = false;
    return call;
}

static void end_possible_wait(const ProfwrapMpiCall *call, uint64_t ticks)
{
    MpiPlace *place = prepared_place(call);
    if (!place)
        return;
    if (ticks)
        place_add_timed_call(place, call->size, ticks);
    if (call->peer)
        place_vote(place, call->peer, call->tag, ticks + 1);
    if (place->role != ROLE_POLL || call->peer)
        lead_ups_add_call(&call->owner->lead_ups, &call->owner->arena, place, ticks);
}

static void end_timed_call(const ProfwrapMpiCall *call, uint64_t ticks)
{
    MpiThread *self = call->owner;
    if (self->innermost == self->calls)
        self->ticks += ticks;
    // A file's time is the sum of its calls' own.
    if (!call->file)
        plan_timing(call->place, ticks, self->thread->last_tick);
    if (call->place->role != ROLE_LOCAL)
        end_possible_wait(call, ticks);
    if (__builtin_expect(!steps_have_started, 0) && job.ranks)
        steps_start(&self->ticks);
}

void profwrap_mpi_leave(ProfwrapMpiCall *call)
{
    if (__builtin_expect(!call || call == PAUSED_CALL, 0)) {
        if (call)
            io_muted--;
        return;
    }
    uint64_t ticks = 0;
    Thread *thread = frames_claim(call_position(PROFWRAP_HERE));
    if (thread && wrapped_return_to(thread, call->recorded))
        ticks = wrapped_end(thread);
    call->owner->innermost = call - 1;
    if (thread)
        frames_release(thread);
    if (ticks)
        end_timed_call(call, ticks);
    else if (call->peer && call->place->role == ROLE_POLL)
        end_possible_wait(call, 0);
    if (call->ends_step)
        steps_end_one(&call->owner->ticks, call->place->node);
    if (__builtin_expect(call->file != NULL, 0))
        file_add_call(call->file, call->file_operation, ticks, call->size);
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

__attribute__((always_inline)) static inline void count(ProfwrapMpiCall *call, MpiPlace *place,
                                                        const ProfwrapTraffic *traffic)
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
    MpiPlace *place = prepared_place(call);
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
    MpiPlace *place = prepared_place(call);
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
