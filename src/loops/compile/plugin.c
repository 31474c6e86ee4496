// A compiler writes a graph only to a file beside the object, and an adapted Makefile has no
// process of ours around a compile that could move it into the object. But GCC and clang both load
// the library that -fplugin names, before they read any source. This one uses neither's plugin
// interface: as it is loaded, it starts the compiler's command again under PLUGIN_HELPER.
#include "compiler/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((constructor)) static void restart_under_helper(int argc)
{
    static char helper[PATH_MAX], compiler[PATH_MAX];
    char **command = calloc(argc + 3, sizeof *command);
    Dl_info self;
    if (command && dladdr(helper, &self) &&
        readlink("/proc/self/exe", compiler, PATH_MAX - 1) > 0) {
        const char *slash = strrchr(self.dli_fname, '/');
        snprintf(helper, sizeof helper, "%.*s" PLUGIN_HELPER,
                 slash ? (int)(slash + 1 - self.dli_fname) : 0, self.dli_fname);
        command[0] = helper;
        command[1] = compiler;
        // GCC has rewritten argv by now, but the kernel's strings still follow one another.
        command[2] = program_invocation_name;
        for (int i = 3; i < argc + 2; i++)
            command[i] = strchr(command[i - 1], '\0') + 1;
        execv(helper, command);
    }
    perror("profwrap: cannot start " PLUGIN_HELPER);
    _exit(EXIT_FAILURE);
}
