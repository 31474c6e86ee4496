// The `recognise:` part of a definition: the traces that a profiler leaves in a file.
// profwrap-profiler(5) is its manual, and src/check applies it.
#pragma once

#include "definition/config.h"

// The cheapest to look for come first.
typedef enum {
    TRACE_NEEDS,   // a needed library
    TRACE_CALLS,   // an undefined symbol, unless it is weak
    TRACE_DEFINES, // a defined symbol
    TRACE_STUB,    // a symbol that is bound to the C library, or to an empty function
    TRACE_SECTION,
    TRACE_OPTION, // a compiler option that one of GCC's LTO objects has recorded
    TRACE_TEXT,   // a string in read-only data
    TRACE_KINDS,
} TraceKind;

typedef enum {
    IN_OBJECT = 1 << 0,
    IN_LIBRARY = 1 << 1,
    IN_PROGRAM = 1 << 2,
} SignaturePlace;

// Holds when all of its parts do. An absent part (0, false, NULL) asks for nothing.
typedef struct Signature {
    unsigned places; // any of these
    bool is_static, is_stripped;
    bool is_marked;                     // profwrap compiled it for this profiler
    const char **patterns[TRACE_KINDS]; // of each kind, any one; shell patterns for a whole name
    const char **after;                 // the needed library is listed after one of these
    struct Signature **with;            // all of these hold too
    struct Signature **unless;          // none of these does
    const char *means;                  // said after the evidence
} Signature;

// A way to be instrumented and yet record nothing.
typedef struct {
    Signature when;
    const char *reason, *cure;
} SilentRule;

// What it shows when a sign holds.
typedef enum {
    SIGNS_PROVE,   // the file is instrumented for this profiler
    SIGNS_ALLOW,   // this profiler could use it, as could others
    SIGNS_MENTION, // something that is no profiler
} RecognitionWeight;

typedef struct {
    RecognitionWeight weight;
    Signature **signs;     // any one is enough
    SilentRule **silent;   // the first that holds is reported
    const char **replaces; // the definitions whose signs this one explains
} Recognition;

ConfigReader recognition_read; // Recognition
