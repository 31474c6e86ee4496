// prof-mpi-wrappers LIBRARY...: prints the path of the wrappers for the MPI among these libraries,
// or why there are none. Programs under prof-run call it; see runtime/sources/job/attach.
#include "common/paths.h"
#include "mpi/loaded.h"

#include <signal.h>
#include <stdio.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    // What the program had set for itself would keep us from waiting for the compiler.
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGCHLD, SIG_DFL);

    paths_set_bin_dir_from_helper();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = mpi_loaded_wrappers((const char *const *)argv + 1, &error);
    if (path)
        fputs(path, stdout);
    else if (error)
        printf("its wrappers could not be built: %s", error->message);
    return error != NULL;
}
