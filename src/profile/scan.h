// What profile/chunks.h knows of the chunk that is being visited, for the other files of this
// folder.
#pragma once

#include "profile/chunks.h"
#include "profile/ledger.h"

// Those of the chunk's thread; NULL before the first thread. The ledger has no calls.
Ledger *chunk_ledger(const Chunk *chunk);
const FileThread *chunk_stored_thread(const Chunk *chunk);
