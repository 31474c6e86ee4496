#include "runtime/base/status.h"

#include "runtime/base/files.h"
#include "runtime/base/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static const char *read_text(void)
{
    // The list of groups comes early, and may have a thousand.
    static char status[16 << 10];
    file_read_start("/proc/self/status", status, sizeof status);
    return status;
}

// -1 if there is no such line.
static long field(const char *status, const char *name, int base)
{
    const char *line = strstr(status, name);
    return line ? strtol(line + strlen(name), NULL, base) : -1;
}

// The system calls are the second choice: prctl is one that a filter may forbid, and umask cannot
// be read without being changed, while other threads may be creating files.
void status_read(void)
{
    const char *status = read_text();
    long mask = field(status, "\nUmask:", 8), seccomp = field(status, "\nSeccomp:", 10);
    if (mask < 0) {
        mask = system_call(SYS_umask, 077);
        system_call(SYS_umask, mask);
    }
    process.umask = mask;
    process.has_inherited_seccomp =
        (seccomp < 0 ? system_call(SYS_prctl, PR_GET_SECCOMP, 0L, 0L, 0L, 0L) : seccomp) > 0;
}

uint64_t status_peak_resident_bytes(void)
{
    long kilobytes = field(read_text(), "\nVmHWM:", 10);
    return kilobytes > 0 ? (uint64_t)kilobytes * 1024 : 0;
}
