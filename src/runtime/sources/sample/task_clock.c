#include "runtime/sources/sample/task_clock.h"

#include "runtime/base/files.h"
#include "runtime/base/own_signal.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

void *task_clock_open(uint64_t period_ns, unsigned signals)
{
    struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                    .size = PERF_ATTR_SIZE_VER0,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = period_ns,
                                    .disabled = true,
                                    .exclude_kernel = true,
                                    .exclude_hv = true};
    int fd = system_call(SYS_perf_event_open, &event, 0L, -1L, -1L, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct f_owner_ex owner = {F_OWNER_TID, system_call(SYS_gettid)};
    void *page = (void *)system_call(SYS_mmap, NULL, getauxval(AT_PAGESZ), (long)PROT_READ,
                                     (long)MAP_SHARED, (long)fd, 0L);
    bool is_running = page != MAP_FAILED && system_call(SYS_fcntl, fd, F_SETOWN_EX, &owner) == 0 &&
                      system_call(SYS_fcntl, fd, F_SETSIG, (long)OWN_SIGNAL) == 0 &&
                      system_call(SYS_fcntl, fd, F_SETFL, (long)O_ASYNC) == 0 &&
                      system_call(SYS_ioctl, fd, PERF_EVENT_IOC_REFRESH, (long)signals) == 0;
    int cause = errno;
    file_close(fd);
    if (!is_running && page != MAP_FAILED)
        task_clock_close(page);
    errno = cause;
    return is_running ? page : NULL;
}

void task_clock_close(void *page)
{
    system_call(SYS_munmap, page, getauxval(AT_PAGESZ));
}
