#include "runtime/sources/job/mpi_thread.h"

#include "runtime/base/source.h"
#include "runtime/record/stacks.h"
#include "runtime/sources/job/steps.h"

__thread MpiThread *mpi_thread;

static MpiThread *all;

static MpiThread *find(const Thread *thread)
{
    MpiThread *each = __atomic_load_n(&all, __ATOMIC_ACQUIRE);
    while (each && each->thread != thread)
        each = each->next;
    return each;
}

MpiThread *mpi_thread_start(void)
{
    const Thread *thread = thread_current();
    // A thread that takes over the tree of one that has ended takes this over too.
    if (!thread || (mpi_thread = find(thread)))
        return mpi_thread;
    MpiThread *self = pages_map(sizeof *self);
    if (!self)
        return NULL;
    self->thread = thread;
    self->innermost = self->calls;
    self->innermost->position = UINTPTR_MAX;
    while (!__atomic_compare_exchange_n(&all, &self->next, self, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        ;
    return mpi_thread = self;
}

typedef struct Scratch {
    size_t size;
    max_align_t memory[];
} Scratch;

static void scratch_free(Scratch *scratch)
{
    if (scratch)
        pages_unmap(scratch, sizeof *scratch + scratch->size);
}

void *profwrap_mpi_borrow(size_t size)
{
    MpiThread *self = mpi_thread ? mpi_thread : mpi_thread_start();
    if (!self)
        return NULL;
    Scratch *scratch = self->spare;
    self->spare = NULL;
    if (scratch && scratch->size >= size)
        return scratch->memory;
    scratch_free(scratch);
    if (!(scratch = pages_map(sizeof *scratch + 2 * size)))
        return NULL;
    scratch->size = 2 * size;
    return scratch->memory;
}

void profwrap_mpi_give_back(void *memory)
{
    Scratch *scratch = (Scratch *)((char *)memory - offsetof(Scratch, memory));
    scratch_free(mpi_thread ? mpi_thread->spare : scratch);
    if (mpi_thread)
        mpi_thread->spare = scratch;
}

static void write_thread(Output *output, const Thread *thread)
{
    const MpiThread *self = find(thread);
    if (!self)
        return;
    places_write(output, &self->places);
    lead_ups_write(output, &self->lead_ups, &self->places);
    steps_write(output, &self->ticks);
    transfers_write(output, &self->transfers);
}

static void leave_thread(Thread *thread)
{
    (void)thread;
    mpi_thread = NULL;
}

static void forget_parent(void)
{
    all = mpi_thread = NULL;
}

static bool is_outside_mpi(const MpiThread *self, const Stack *stack)
{
    const ProfwrapMpiCall *outermost = self->calls + 1;
    if (self->innermost >= outermost)
        return outermost->place->reads_clock;
    return !(stack->node && stack->node->callee.kind == NODE_MPI);
}

static void add_to_lead_up(Thread *thread, const Stack *stack, const Metric *metric, uint64_t ns)
{
    (void)thread;
    (void)metric;
    if (mpi_thread && is_outside_mpi(mpi_thread, stack))
        lead_ups_add_sample(&mpi_thread->lead_ups, stack->entry.index, ns);
}

SOURCE(mpi_threads, .stack_charged = add_to_lead_up, .thread_end = leave_thread,
       .fork = forget_parent, .write_thread = write_thread);
