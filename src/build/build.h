// Running a build so that it ends up instrumented, or plain again.
//
// Make cannot see our flags, so files that were not made the wanted way must look old to it
// (false_time.h). Afterwards the outcome is judged from the files, since builds swallow errors.
#pragma once

#include "build/result.h"

// Passes on signals meanwhile. Fails only if the command cannot be started.
BuildResult *build_run(const Build *build, GError **error);
void build_result_free(BuildResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BuildResult, build_result_free)

// Ends this process as the build ended: by the same signal or status, or with 1 if only the files
// were wrong.
G_NORETURN void build_exit(const BuildResult *result);
