// Reading what profile_load leaves on disk: events, samples and the chunks of other headers in
// src/format. Files are visited one at a time, so memory stays bounded however large the run is.
#pragma once

#include "profile/profile.h"

typedef struct ChunkScan ChunkScan;

#define CHUNK_BIT(kind) (UINT64_C(1) << (kind))

// One chunk of one process. It is valid only during the visit.
typedef struct {
    ProfileChunkKind kind;
    const void *data; // aligned to 8. Events and samples are checked; other kinds are untrusted.
    size_t size;
    const Process *process;
    const Thread *thread; // that of the latest CHUNK_THREAD; NULL before the first
    ChunkScan *scan;
} Chunk;

// Returns false, with the cause in a few words, if the chunk is damaged. The rest of that file is
// then skipped, and a notice names it.
typedef bool ChunkVisitor(const Chunk *chunk, void *data, GError **error);

// Visits the chunks whose CHUNK_BIT is in `kinds`, by process and in file order. Files without any
// are not opened. Chunks of the kinds that belong to a thread (nodes, events, samples, counters)
// are left out if that thread was not read.
void profile_visit_chunks(Profile *profile, uint64_t kinds, ChunkVisitor *visit, void *data);

// The same for one process.
void process_visit_chunks(Profile *profile, const Process *process, uint64_t kinds,
                          ChunkVisitor *visit, void *data);

// The merged path that got the time of a node of the chunk's thread; NULL if there is no such node.
const CallPath *chunk_path(const Chunk *chunk, uint32_t node);

// The module with this number in the chunk's file; NULL if there is none.
const Module *chunk_module(const Chunk *chunk, uint32_t number);

// Whether any time was spent in such a node itself.
bool chunk_node_has_time(const Chunk *chunk, uint32_t node);
