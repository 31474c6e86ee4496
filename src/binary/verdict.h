// Whether a file is instrumented, by which profilers, and how completely. The file is never run.
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "binary/binary.h"

typedef enum {
    STATE_RECORDS,   // instrumented
    STATE_INERT,     // instrumented, but will record nothing
    STATE_MENTIONED, // worth knowing, but no profiler: a sanitizer, say
} FindingState;

// One profiler that shows in a file.
typedef struct {
    char *profiler; // its name for -p
    char *title;
    FindingState state;
    GPtrArray *evidence; // of strings, such as "needs libmpiP.so"
    char *problem;       // why it is inert
    char *cure;
} Finding;

// A source file that is in the binary but is not instrumented.
typedef struct {
    char *source;
    const char *reason; // such as "not compiled by profwrap"
} MissingSource;

// How much of one file the built-in profiler covers. What the compiler and the C library add to
// every link, and profwrap's own code, are left out.
typedef struct {
    char *path;
    unsigned instrumented; // source files
    GPtrArray *missing;    // of MissingSource
    bool exact;            // false if stripped: files that profwrap never saw leave no trace
} Coverage;

typedef struct {
    Binary *binary;      // for a libtool script, the program behind it
    GPtrArray *findings; // of Finding
    // Of Coverage: the file, then the shared libraries that it needs, other than the system's.
    // Empty unless the built-in profiler was found.
    GPtrArray *coverage;
} Verdict;

// Knows the profilers' signatures, and remembers the libraries that it has read.
typedef struct Checker Checker;

// Loads the definitions of all profilers.
Checker *checker_new(GError **error);
void checker_free(Checker *checker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checker, checker_free)

// Fails unless the file is a program, library, object, archive or libtool script.
Verdict *checker_judge(Checker *checker, const char *path, GError **error);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)

// What was found of this profiler, or NULL.
const Finding *verdict_find(const Verdict *verdict, const char *profiler);

// Whether this profiler, or with NULL any profiler, will record.
bool verdict_records(const Verdict *verdict, const char *profiler);

// "41 of 44 source files; missing: a.c, b.c (excluded), c.c (not compiled by profwrap)", naming at
// most `limit` files. The caller frees it.
char *coverage_describe(const Coverage *coverage, unsigned limit);
