#include "profile/profile.h"

#include <math.h>

void cost_add(Cost *sum, const Cost *part)
{
    sum->calls += part->calls;
    sum->self_ns += part->self_ns;
    sum->total_ns += part->total_ns;
    sum->self_cpu_ns += part->self_cpu_ns;
    sum->total_cpu_ns += part->total_cpu_ns;
    sum->self_variance += part->self_variance;
    sum->total_variance += part->total_variance;
    sum->samples += part->samples;
    sum->flags |= part->flags;
}

double cost_self_error_ns(const Cost *cost)
{
    return sqrt(cost->self_variance);
}

double cost_total_error_ns(const Cost *cost)
{
    return sqrt(cost->total_variance);
}

static gint by_falling_cost(gconstpointer a, gconstpointer b, gpointer offset)
{
    const Function *one = *(void *const *)a, *other = *(void *const *)b;
    uint64_t first = G_STRUCT_MEMBER(uint64_t, &one->cost, GPOINTER_TO_SIZE(offset));
    uint64_t second = G_STRUCT_MEMBER(uint64_t, &other->cost, GPOINTER_TO_SIZE(offset));
    return (first < second) - (first > second);
}

void functions_sort(GPtrArray *functions, size_t offset_in_cost)
{
    g_ptr_array_sort_with_data(functions, by_falling_cost, GSIZE_TO_POINTER(offset_in_cost));
}

uint64_t time_split_sum(const TimeSplit *time)
{
    return time->program_ns + time->mpi_ns + time->io_ns + time->wait_ns + time->idle_ns +
           time->kernel_ns + time->preempted_ns + time->overhead_ns;
}

void time_split_add(TimeSplit *sum, const TimeSplit *part)
{
    sum->program_ns += part->program_ns;
    sum->kernel_ns += part->kernel_ns;
    sum->preempted_ns += part->preempted_ns;
    sum->io_preempted_ns += part->io_preempted_ns;
    sum->io_unfinished_ns += part->io_unfinished_ns;
    sum->mpi_ns += part->mpi_ns;
    sum->io_ns += part->io_ns;
    sum->wait_ns += part->wait_ns;
    sum->idle_ns += part->idle_ns;
    sum->overhead_ns += part->overhead_ns;
}
