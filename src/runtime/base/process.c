#include "runtime/base/process.h"

#include "runtime/base/system_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Process process;

bool process_can_start(void)
{
    // Another library's constructor may call into the program, as into its own malloc.
    return process.has_constructed || (environ && !process_lacks_thread_storage());
}

bool process_is_recorded(void)
{
    return !process.has_stepped_aside && process.pid == system_call(SYS_getpid);
}

void process_absolute_path(char *absolute, const char *path)
{
    size_t length = 0;
    if (*path != '/') {
        long size = system_call(SYS_getcwd, absolute, PATH_MAX - 1);
        length = size > 0 && *absolute == '/' ? size - 1 : PATH_MAX;
    }
    const char *separator = length > 1 ? "/" : "";
    if (length + strlen(path) + 2 > PATH_MAX)
        *absolute = '\0';
    else
        snprintf(absolute + length, PATH_MAX - length, "%s%s", separator, path);
}

const char *process_setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

void process_step_aside(void)
{
    process.has_stepped_aside = true;
    system_calls_forbid();
}
