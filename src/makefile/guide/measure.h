// The last step of guided use: running the program, and showing the result.
#pragma once

#include "check/verdict.h"
#include "makefile/options.h"

// prof-check's verdict, or NULL.
Verdict *measure_judge(const char *program);

// What the program records for: the profiler `wanted`, or with NULL any. NULL if none.
const Detection *measure_recording(const Verdict *verdict, const char *wanted);

// These ask for the command until a run succeeds, and return the exit status.

int measure_instrumented(const char *program, const SetupOptions *options);

// For a program that was instrumented before. Its project's block knows where the profiler is.
int measure_kept(const char *program, const char *profiler, char *const *make_arguments,
                 AdaptOptions *options);

// With prof-run: no rebuild, and so no counts.
int measure_as_it_is(const char *program);
