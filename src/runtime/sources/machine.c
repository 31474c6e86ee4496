// Which processors each thread may use, and what they can do: see format/machine_format.h.
#include "format/machine_format.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/record/metrics.h"
#include "runtime/record/thread.h"

#include <sched.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

METRIC(processors, METRIC_PROCESSORS, "", METRIC_MAXIMUM);
METRIC(first_processor, METRIC_FIRST_PROCESSOR, "", METRIC_MAXIMUM);
METRIC(machine_processors, METRIC_MACHINE_PROCESSORS, "", METRIC_MAXIMUM);
METRIC(vector_bytes, METRIC_VECTOR_BYTES, "bytes", METRIC_MAXIMUM);

typedef struct {
    unsigned count;
    unsigned first; // plus 1
} Affinity;

// Zeros if it cannot be read, as on a machine with more than CPU_SETSIZE processors.
static Affinity affinity_of(pid_t tid)
{
    cpu_set_t set = {0};
    Affinity affinity = {0};
    long bytes = system_call(SYS_sched_getaffinity, tid, sizeof set, &set);
    for (long cpu = bytes * 8; cpu-- > 0;)
        if (CPU_ISSET(cpu, &set))
            affinity = (Affinity){affinity.count + 1, cpu + 1};
    return affinity;
}

static unsigned widest_vector_bytes(void)
{
#ifdef __x86_64__
    unsigned a, features = 0, c, d;
    __get_cpuid_count(7, 0, &a, &features, &c, &d);
    return features & bit_AVX512F ? 64 : features & bit_AVX2 ? 32 : 16;
#else
    return 0;
#endif
}

static uint64_t *cell(Thread *thread, Metric *metric)
{
    return values_cell(&thread->arena, &thread->values, metric);
}

// Only a thread itself may add to its values, so it makes the cells that the writer fills.
static void make_cells(Thread *thread)
{
    cell(thread, &processors);
    cell(thread, &first_processor);
    cell(thread, &machine_processors);
    cell(thread, &vector_bytes);
}

static void set(const Thread *thread, const Metric *metric, uint64_t amount)
{
    for (Value *value = thread->values; value; value = value->next)
        if (value->metric == metric)
            value->amount = amount;
}

static void note_affinity(Thread *thread)
{
    Affinity affinity = affinity_of(thread->tid);
    set(thread, &processors, affinity.count);
    set(thread, &first_processor, affinity.first);
}

// The first process of a machine or container may use all of its processors.
static void note_all(Output *output)
{
    (void)output;
    Thread *first = threads_first();
    for (Thread *thread = first; thread; thread = thread->next)
        if (!thread->has_ended)
            note_affinity(thread);
    if (first) {
        set(first, &machine_processors, affinity_of(1).count);
        set(first, &vector_bytes, widest_vector_bytes());
    }
}

SOURCE(machine, .thread_start = make_cells, .thread_end = note_affinity, .write = note_all);
