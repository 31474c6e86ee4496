// A running build: starts the command, answers its processes' messages (message.h) from the
// inventory, passes signals on, and waits.
#pragma once

#include "build/inventory.h"

// `environment` gains the session's variables. `tools` names the programs to which stale files
// must look old, or is empty. Returns the wait status, or -1 if the command could not be started.
int session_run(Inventory *inventory, char *const *argv, char *const *environment,
                const char *tools, GError **error);
