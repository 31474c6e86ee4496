#include "analysis/mpi/ranks.h"

enum { SPREAD_RANKS = 2000, BUSIEST_RANKS = 100 };

bool process_is_rank(const Process *process)
{
    return process->header.rank >= 0 && process->job.stage >= JOB_RUNNING;
}

const Process *ranks_find(const Profile *profile, const Process *other, uint32_t rank)
{
    for (unsigned i = 0; i < profile->processes->len; i++) {
        const Process *process = profile->processes->pdata[i];
        if (process_is_rank(process) && (uint32_t)process->header.rank == rank &&
            process->part == other->part)
            return process;
    }
    return NULL;
}

static gint by_time_in_mpi(gconstpointer a, gconstpointer b)
{
    uint64_t one = (*(Process *const *)a)->time.mpi_ns, other = (*(Process *const *)b)->time.mpi_ns;
    return (one > other) - (one < other);
}

static gint by_index(gconstpointer a, gconstpointer b)
{
    return (int)((*(Process *const *)a)->index - (*(Process *const *)b)->index);
}

GPtrArray *ranks_sample(const Profile *profile)
{
    GPtrArray *ranks = g_ptr_array_new();
    for (unsigned i = 0; i < profile->processes->len; i++)
        if (process_is_rank(profile->processes->pdata[i]))
            g_ptr_array_add(ranks, profile->processes->pdata[i]);
    if (ranks->len <= SPREAD_RANKS + BUSIEST_RANKS)
        return ranks;
    g_ptr_array_sort(ranks, by_time_in_mpi);
    uint64_t others = ranks->len - BUSIEST_RANKS;
    for (unsigned i = 0; i < SPREAD_RANKS; i++)
        ranks->pdata[BUSIEST_RANKS + i] =
            ranks->pdata[BUSIEST_RANKS + i * (others - 1) / (SPREAD_RANKS - 1)];
    g_ptr_array_set_size(ranks, SPREAD_RANKS + BUSIEST_RANKS);
    g_ptr_array_sort(ranks, by_index);
    return ranks;
}
