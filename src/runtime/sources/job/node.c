#include "runtime/sources/job/node.h"

#include "format/run_format.h"
#include "runtime/base/files.h"
#include "runtime/base/hash.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

size_t node_read_about(pid_t process, const char *name, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return file_read_start(path, text, size);
}

// Without /proc, the host's name has to do.
static uint64_t boot_identity(void)
{
    char text[64];
    struct utsname host = {0};
    if (file_read_start(RUN_BOOT_ID_PATH, text, sizeof text))
        return hash_text(HASH_START, text);
    system_call(SYS_uname, &host);
    return hash_text(HASH_START, host.nodename);
}

uint64_t node_process_identity(pid_t process)
{
    enum { SPACES_FROM_NAME_TO_START_TIME = 20 };
    char text[1024];
    node_read_about(process, "stat", text, sizeof text);
    char *field = strrchr(text, ')');
    for (int i = 0; field && i < SPACES_FROM_NAME_TO_START_TIME; i++)
        field = strchr(field + 1, ' ');
    if (!field)
        return 0;
    *strchrnul(field + 1, ' ') = '\0';
    return hash_text(boot_identity() + process, field);
}

uint64_t node_clock_identity(void)
{
    char offsets[128];
    file_read_start("/proc/self/timens_offsets", offsets, sizeof offsets);
    return hash_text(boot_identity(), offsets) | 1;
}
