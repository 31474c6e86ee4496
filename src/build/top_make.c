#include "build/top_make.h"

#include <unistd.h>

#include "build/process.h"
#include "compiler/names.h"

// Every make sets MAKELEVEL for its recipes, so the top one is the nearest that started without it.
static bool is_top_make(pid_t pid, const Compilers *compilers)
{
    g_auto(GStrv) argv = process_words(pid, "cmdline");
    if (!argv[0] || !names_match(compilers->build_tools, argv[0]))
        return false;
    g_auto(GStrv) environment = process_words(pid, "environ");
    return !g_environ_getenv(environment, "MAKELEVEL");
}

char *top_make_folder(const Compilers *compilers)
{
    for (pid_t pid = getppid(); pid > 0; pid = process_parent(pid)) {
        if (is_top_make(pid, compilers))
            return process_link(pid, "cwd");
    }
    return NULL;
}
