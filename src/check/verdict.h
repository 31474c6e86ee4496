// Whether a file is instrumented, by which profilers, and how completely. The file is never run.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "binary/binary.h"
#include "check/coverage.h"
#include "check/detection.h"

typedef struct {
    Binary *binary;        // for a libtool script, the program behind it
    GPtrArray *detections; // of Detection
    // Of Coverage: the file, then the shared libraries that it needs, other than the system's.
    // Empty unless the built-in profiler was found.
    GPtrArray *coverage;
    GPtrArray *unfound; // of strings: the needed libraries that the loader would not find
} Verdict;

// Knows the profilers' signatures, and remembers the libraries that it has read.
typedef struct Checker Checker;

// Loads the definitions of all profilers.
Checker *checker_new(GError **error);
void checker_free(Checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checker, checker_free)

// Fails unless the file is a program, library, object, archive or libtool script.
// For a directory the error is G_FILE_ERROR_ISDIR.
Verdict *checker_judge(Checker *checker, const char *path, GError **error);
// The same for a file that turned up in a search: one of another kind gives NULL but no error.
Verdict *checker_judge_if_code(Checker *checker, const char *path, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

// What was found of the profiler with this name, or NULL.
const Detection *verdict_find(const Verdict *verdict, const char *name);

// Whether this profiler, or with NULL any profiler, will record. One that is only usable counts
// when it is named.
bool verdict_records(const Verdict *verdict, const char *name);
