// What --list says of a run beyond its first headers, without merging it.
#pragma once

#include "format/profile_format.h"

#include <glib.h>
#include <stdbool.h>

// From the first start of some processes to their last end. It starts zeroed.
typedef struct {
    uint64_t start_unix_ns, end_unix_ns;
} Span;

static inline void span_add(Span *span, const ProfileProcess *process)
{
    if (!span->end_unix_ns || process->start_unix_ns < span->start_unix_ns)
        span->start_unix_ns = process->start_unix_ns;
    span->end_unix_ns = MAX(span->end_unix_ns, process->start_unix_ns + process->wall_ns);
}

static inline uint64_t span_ns(Span span)
{
    return span.end_unix_ns - span.start_unix_ns;
}

// Figures are those of one repeat, on average.
typedef struct {
    unsigned repeats;
    uint64_t wall_ns;
    uint64_t threads;
    bool is_whole;        // else the run has too many files to open, and these are of the first
    ProfileProcess worst; // the process that ended in the worst way
    int status;           // see run_record_status
} RunDetails;

RunDetails run_read_details(const char *dir);
