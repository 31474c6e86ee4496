// What profile/chunks.h knows of the chunk that is being visited, for the other files of this
// folder.
#pragma once

#include "profile/chunks.h"
#include "profile/ledger.h"

// That of the chunk's thread; NULL before the first thread.
const Ledger *chunk_ledger(const Chunk *chunk);
