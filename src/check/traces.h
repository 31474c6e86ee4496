// The names and strings in one file that profilers' signatures ask about.
#pragma once

#include "binary/binary.h"
#include "definition/recognition.h"

// The symbol patterns of all signatures, so that one pass over a symbol table serves them all.
typedef struct TraceIndex TraceIndex;

TraceIndex *trace_index_new(void);
void trace_index_free(TraceIndex *index);

// The signature must outlive the index.
void trace_index_add(TraceIndex *index, const Signature *signature);

typedef struct Traces Traces;

// The arguments must outlive the result.
Traces *traces_read(const TraceIndex *index, const Binary *binary, const BinaryContent *content);
void traces_free(Traces *traces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Traces, traces_free)

// Whether the file has no symbol table.
bool traces_stripped(const Traces *traces);

// The first trace of a kind that matches one of the patterns, or NULL. Symbols are found only by
// patterns that are in the index.
const char *traces_find(Traces *traces, TraceKind kind, const char *const *patterns);

// Whether a name matches one of the patterns.
bool patterns_match(const char *const *patterns, const char *name);
