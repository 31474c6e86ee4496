// The program that intercepted calls are sent to. It rewrites one and becomes it.
//
//     prof-driver PATH ARGV...    from the hook
//     gcc ARGS...                 through a shim
#include <errno.h>

#include "build/call.h"
#include "build/shims.h"
#include "build/strip.h"
#include "build/variables.h"
#include "common/cli.h"
#include "compiler/names.h"

G_NORETURN static void drive(const char *path, char **argv)
{
    const char *encoded = g_getenv(WRAP_SETUP);
    if (!encoded || !*encoded || g_getenv(WRAP_INSIDE))
        call_unchanged(path, argv);
    g_autoptr(GError) error = NULL;
    g_autoptr(Setup) setup = setup_decode(encoded, &error);
    if (!setup)
        cli_fail("%s", error->message);

    const char *name = argv[0];
    argv[0] = (char *)path;
    if (names_match(setup->compilers->strippers, path)) {
        g_auto(GStrv) spared = strip_spare_instrumented(argv);
        call_unchanged(spared[0], spared);
    }
    if (names_match(setup->compilers->linkers, path))
        call_linker(setup, argv);
    g_autoptr(CompilerCommand) command = command_new(setup->compilers, argv, NULL);
    if (!command)
        call_unchanged(path, argv);
    call_instrumented(setup, command, name);
}

int main(int argc, char **argv)
{
    g_autofree char *name = g_strdup(program_invocation_short_name);
    program_invocation_short_name = "prof-wrap";
    if (g_str_equal(name, "prof-driver")) {
        if (argc < 3)
            cli_fail("prof-driver is a helper, not a command; see prof-wrap --help");
        drive(argv[1], argv + 2);
    }
    argv[0] = shims_find_real(name);
    if (!argv[0]) {
        cli_say("%s is a shim, and no real one is in PATH", name);
        return 127;
    }
    drive(argv[0], argv);
}
