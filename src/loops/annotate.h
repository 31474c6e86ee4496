// Reads all that a run tells about its source files.
#pragma once

#include "loops/annotation.h"

// Takes over an array from profile_read_samples. What cannot be read is left out, and named in the
// profile's notices.
Annotation *annotate(Profile *profile, GPtrArray *samples);
