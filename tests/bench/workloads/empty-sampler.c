// Preloaded, it has the task clock signal a handler that does nothing, a thousand times a second:
// the least that any sampler costs at that rate.
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static void ignore(int number)
{
    (void)number;
}

__attribute__((constructor)) static void start(void)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = PERF_ATTR_SIZE_VER0,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = 1000000,
                                    .exclude_kernel = 1};
    signal(SIGIO, ignore);
    int clock = (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, 0);
    if (fcntl(clock, F_SETOWN, getpid()) != 0 || fcntl(clock, F_SETFL, O_ASYNC) != 0)
        _exit(1);
}
