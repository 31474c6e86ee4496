// Reading what profile_load leaves on disk: events, and the chunks of other headers in
// src/format. Files are visited one at a time, so memory stays bounded however large the run is.
#pragma once

#include "profile/profile.h"

typedef struct ChunkScan ChunkScan;

#define CHUNK_BIT(kind) (UINT64_C(1) << (kind))

// One chunk of one process. It is valid only during the visit.
typedef struct {
    ProfileChunkKind kind;
    const void *data; // aligned to 8. Events are checked; other kinds are untrusted.
    size_t size;
    uint32_t record_size; // 0 if the file does not say
    const Process *process;
    const Thread *thread; // that of the latest CHUNK_THREAD; NULL before the first
    ChunkScan *scan;
} Chunk;

// Returns false, with the cause in a few words, if the chunk is damaged. The rest of that file is
// then skipped, and a notice names it.
typedef bool ChunkVisitor(const Chunk *chunk, void *data, GError **error);

// Visits the chunks whose CHUNK_BIT is in `kinds`, by process and in file order. Files without any
// are not opened. Chunks of the kinds that belong to a thread (see thread_kinds in chunks.c)
// are left out if that thread was not read.
void profile_visit_chunks(Profile *profile, uint64_t kinds, ChunkVisitor *visit, void *data);

// The same for one process.
void process_visit_chunks(Profile *profile, const Process *process, uint64_t kinds,
                          ChunkVisitor *visit, void *data);

// The records of a chunk that is an array, each cut or padded with zeros to `size` bytes, however
// large the writer made them. NULL if the last one is incomplete.
const void *chunk_records(const Chunk *chunk, size_t size, size_t *count);

// Cuts a stretch of the chunk's process to the period that was read. Returns false if none is left.
bool chunk_narrow(const Chunk *chunk, uint64_t *start_ns, uint64_t *duration_ns);

// The merged path of a node of the chunk's thread; of several, that with the most calls. NULL if
// there is no such node.
const CallPath *chunk_path(const Chunk *chunk, uint32_t node);

// Likewise for a stack, down to the function that was inlined at its address.
const CallPath *chunk_stack_path(const Chunk *chunk, uint32_t stack);

// The module or name with this number in the chunk's file; NULL if there is none.
const Module *chunk_module(const Chunk *chunk, uint32_t number);
const char *chunk_name(const Chunk *chunk, uint32_t number);
