// What was found of one profiler in a file.
#pragma once

#include <glib.h>

// The strongest first.
typedef enum {
    STATE_RECORDS,   // instrumented
    STATE_INERT,     // instrumented, but will record nothing
    STATE_USABLE,    // not built for this profiler, but has hooks that it can use
    STATE_MENTIONED, // worth knowing, but no profiler: a sanitizer, say
} DetectionState;

typedef struct {
    char *profiler; // its name for -p
    char *title;
    DetectionState state;
    GPtrArray *evidence; // of strings, such as "needs libmpiP.so"
    char *problem;       // why it is inert
    char *cure;
} Detection;

Detection *detection_new(const char *profiler, const char *title, DetectionState state);
void detection_free(Detection *detection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Detection, detection_free)

// Makes it inert, for this reason.
void detection_set_problem(Detection *detection, const char *problem, const char *cure);

// An empty array that owns its detections.
GPtrArray *detections_new(void);

// The detection of this profiler in an array, or NULL.
Detection *detections_lookup(const GPtrArray *detections, const char *profiler);

// Copies a detection into an array, or joins it with that of the same profiler: the stronger state
// holds. `where`, unless NULL, names the member or library that the evidence comes from.
void detections_merge(GPtrArray *detections, const Detection *detection, const char *where);
