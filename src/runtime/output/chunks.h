// The content of a profile, in the format of format/profile_format.h.
#pragma once

#include "format/profile_format.h"
#include "runtime/base/output.h"

// Writes a whole profile as of output->now. Other threads may go on recording meanwhile.
void chunks_write_all(Output *output, ProfileEnding ending, int signal);
