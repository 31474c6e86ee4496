// With PROFWRAP_TRACE=1, each thread's timed calls, for a timeline. A full buffer makes room by
// dropping its shortest calls, so memory is bounded and the outline of the whole run remains.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct trace_event {
    uint64_t start, ticks;
    uint32_t node;
};

struct trace {
    struct trace_event *events;
    uint32_t count, capacity;
    uint64_t shortest_ticks;
};

extern bool trace_is_on;

void trace_add(struct trace *trace, uint32_t node, uint64_t start, uint64_t ticks);
