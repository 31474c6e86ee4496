// What was found of one profiler in a file.
#pragma once

#include <glib.h>

// The strongest first.
typedef enum {
    STATE_RECORDS,   // instrumented
    STATE_INERT,     // instrumented, but will record nothing
    STATE_USABLE,    // not built for this profiler, but has hooks that it can use
    STATE_MENTIONED, // worth knowing, but no profiler: a sanitizer, say
} FindingState;

typedef struct {
    char *profiler; // its name for -p
    char *title;
    FindingState state;
    GPtrArray *evidence; // of strings, such as "needs libmpiP.so"
    char *problem;       // why it is inert
    char *cure;
} Finding;

Finding *finding_new(const char *profiler, const char *title, FindingState state);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

// Makes it inert, for this reason.
void finding_set_problem(Finding *finding, const char *problem, const char *cure);

// An empty array that owns its findings.
GPtrArray *findings_new(void);

// The finding of this profiler in an array, or NULL.
Finding *findings_lookup(const GPtrArray *findings, const char *profiler);

// Copies a finding into an array, or joins it with that of the same profiler: the stronger state
// holds. `where`, unless NULL, names the member or library that the evidence comes from.
void findings_merge(GPtrArray *findings, const Finding *finding, const char *where);
