// The process's resident memory over time. It is read as samples come, ever less often.
#include "format/timeline_format.h"
#include "runtime/base/files.h"
#include "runtime/base/output.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/record/thread.h"

#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

enum { MOST_READINGS = 200, FIRST_PERIOD_NS = 20 * NS_PER_MS };

static ProfileResident readings[MOST_READINGS];
static unsigned count, doublings;
static uint64_t due_ns = FIRST_PERIOD_NS; // UINT64_MAX while a thread takes a reading

// 0 if there is no /proc.
static uint64_t read_bytes(void)
{
    char text[64];
    int saved_errno = errno;
    file_read_start("/proc/self/statm", text, sizeof text);
    uint64_t pages = 0, page_size = getauxval(AT_PAGESZ);
    errno = saved_errno;
    for (const char *at = strchr(text, ' '); at && *++at >= '0';)
        pages = 10 * pages + (*at - '0');
    return pages * page_size;
}

static void read_if_due(Thread *thread, const Stack *stack, const Metric *metric, uint64_t ns)
{
    (void)stack, (void)metric, (void)ns;
    uint64_t now_ns = elapsed(process.start.ns, thread->usage.moment.ns);
    uint64_t due = __atomic_load_n(&due_ns, __ATOMIC_RELAXED);
    if (now_ns < due || !__atomic_compare_exchange_n(&due_ns, &due, UINT64_MAX, false,
                                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return;
    if (count == MOST_READINGS) {
        count /= 2;
        for (unsigned i = 1; i < count; i++)
            readings[i] = readings[2 * i];
        doublings++;
    }
    readings[count] = (ProfileResident){now_ns, read_bytes()};
    __atomic_store_n(&count, count + 1, __ATOMIC_RELEASE);
    __atomic_store_n(&due_ns, now_ns + ((uint64_t)FIRST_PERIOD_NS << doublings), __ATOMIC_RELEASE);
}

static void forget_parent(void)
{
    count = doublings = 0;
    due_ns = FIRST_PERIOD_NS;
}

static void write_readings(Output *output)
{
    ProfileResident last = {elapsed(process.start.ns, output->now.ns), 0};
    if (last.time_ns < FIRST_PERIOD_NS)
        return;
    last.bytes = read_bytes();
    output_begin_chunk(output, CHUNK_RESIDENT, sizeof last);
    output_write(output, readings, __atomic_load_n(&count, __ATOMIC_ACQUIRE) * sizeof last);
    output_write(output, &last, sizeof last);
    output_end_chunk(output);
}

SOURCE(resident, .stack_charged = read_if_due, .fork = forget_parent, .write = write_readings);
