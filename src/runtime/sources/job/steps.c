#include "runtime/sources/job/steps.h"

#include "format/job_format.h"
#include "runtime/base/arena.h"
#include "runtime/base/hash.h"
#include "runtime/sources/job/job.h"

enum { MOST_STEPS = 512 };

bool steps_have_started;

static const uint64_t *counting_thread;
static uint64_t number;
static unsigned halvings;

// Of the current step, if it is kept: the clock, less the thread's time in MPI, at its start.
static uint64_t start_outside_mpi;

static ProfileStep *steps; // with ticks in place of nanoseconds
static unsigned step_count;

// Multiples of the golden ratio are spread evenly, and keep in step with no period of a program.
static bool is_kept(uint64_t step)
{
    return hash_number(step, 64) <= UINT64_MAX >> halvings;
}

static void keep_half(void)
{
    unsigned kept = 0;
    halvings++;
    for (unsigned i = 0; i < step_count; i++)
        if (is_kept(steps[i].number))
            steps[kept++] = steps[i];
    step_count = kept;
}

void steps_start(const uint64_t *mpi_ticks)
{
    if (__atomic_exchange_n(&steps_have_started, true, __ATOMIC_RELAXED) ||
        !(steps = pages_map(MOST_STEPS * sizeof *steps)))
        return;
    counting_thread = mpi_ticks;
    start_outside_mpi = clock_ticks() - *mpi_ticks;
}

void steps_end_one(const uint64_t *mpi_ticks, const Node *node)
{
    if (mpi_ticks != counting_thread)
        return;
    uint64_t ended = number++;
    if (!is_kept(ended) && !is_kept(number))
        return;
    uint64_t now = clock_ticks();
    if (ended == 0)
        job_note_first_step();
    if (is_kept(ended))
        steps[step_count++] = (ProfileStep){ended, elapsed(start_outside_mpi, now - *mpi_ticks),
                                            node->entry.index, 0};
    while (step_count == MOST_STEPS)
        keep_half();
    start_outside_mpi = now - *mpi_ticks;
}

void steps_write(Output *output, const uint64_t *mpi_ticks)
{
    if (mpi_ticks != counting_thread)
        return;
    output_begin_chunk(output, CHUNK_MPI_STEPS, sizeof(ProfileStep));
    for (unsigned i = 0; i < step_count; i++) {
        ProfileStep step = steps[i];
        step.useful_ns = output_ticks_to_ns(output, step.useful_ns);
        output_write(output, &step, sizeof step);
    }
    output_end_chunk(output);
}
