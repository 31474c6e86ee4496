// One cause of slowness.
#pragma once

#include "profile/profile.h"

// Where in the user's code time is lost.
typedef struct {
    const char *function; // NULL if no function of the user's is known
    const char *file;     // NULL if unknown
    unsigned line;        // 0 if unknown
} Culprit;

// What removing a cause would save, as a share of the wall time from 0 to 1.
typedef struct {
    double share;
    bool is_estimated;  // otherwise the share is a guess that only ranks the finding,
    double least, most; // and these are what such a cure usually saves; 0 if that is unknown too
} Gain;

typedef struct {
    const char *kind;
    Culprit culprit;
    Gain gain;
    const char *evidence; // a sentence, which names the culprit and starts in lower case
    const char *remedy;
    const char *command; // that shows more
} Finding;
