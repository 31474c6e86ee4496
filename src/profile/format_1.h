// Turns what release 0.1 wrote into today's format, so that nothing else need know of it.
#pragma once

#include "profile/stored.h"

// The size that its chunks of this kind would state today.
uint32_t format_1_record_size(uint32_t kind);

// Gives the file's threads their nodes and values. Its times are already divided, so each node
// owns its self time, and there are no stacks. Returns what is wrong with the file, or NULL.
const char *format_1_convert(StoredFile *file);
