// What a build is asked for, and how it ended.
#pragma once

#include "build/setup.h"

typedef struct {
    char *const *argv;
    Setup *setup; // NULL asks for plain files
    Interception interception;
} Build;

typedef struct {
    int wait_status;     // the command's
    bool succeeded;      // it did, and the files are as wanted
    GPtrArray *programs; // the instrumented ones, as paths to type
    GPtrArray *summary;  // lines for the user; may be empty
} BuildResult;
