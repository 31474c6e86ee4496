// Which of a file's sources the built-in profiler covers.
#pragma once

#include "binary/binary.h"

// A source file that is in the binary but is not instrumented.
typedef struct {
    char *source;       // NULL if the file is stripped
    const char *reason; // such as "not compiled by profwrap"
} MissingSource;

// What the compiler and the C library add to every link, and profwrap's own code, are left out.
typedef struct {
    char *path;
    unsigned instrumented; // source files
    GPtrArray *missing;    // of MissingSource
    unsigned unconnected;  // those of `missing` that have hooks, but no recorder behind them
    unsigned sampled;      // of the missing: those whose compiler has no hooks
    unsigned unseen;       // those that profwrap did not compile
    bool exact;            // false if stripped: files that profwrap never saw leave no trace
} Coverage;

Coverage *coverage_new(const char *path);
Coverage *coverage_copy(const Coverage *coverage);
void coverage_free(Coverage *coverage);

// Adds the sources of a file, or of one member of an archive.
void coverage_add(Coverage *coverage, const Binary *binary, const BinaryContent *content);

// "41 of 44 source files; missing: a.c, b.c (excluded), c.c (not compiled by profwrap)", naming at
// most `limit` files. The caller frees it.
char *coverage_describe(const Coverage *coverage, unsigned limit);

// Whether the mark says that the hooks of the profiler with this name were compiled in.
bool mark_instruments_for(Mark mark, const char *name);
