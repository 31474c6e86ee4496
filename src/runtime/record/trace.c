#include "runtime/record/trace.h"

#include "runtime/base/arena.h"

enum { FIRST_EVENTS = 1 << 10, GROWTH = 16, MOST_EVENTS = 1 << 18 };

bool trace_is_on;

static void drop_shortest(Trace *trace)
{
    while (trace->count > MOST_EVENTS / 4 * 3) {
        trace->shortest_ticks = trace->shortest_ticks ? 2 * trace->shortest_ticks : 64;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < trace->count; i++) {
            if (trace->events[i].ticks >= trace->shortest_ticks)
                trace->events[kept++] = trace->events[i];
        }
        trace->count = kept;
    }
}

// The old buffer stays, since another thread may be writing it out.
static bool grow(Trace *trace)
{
    uint32_t capacity = trace->capacity ? GROWTH * trace->capacity : FIRST_EVENTS;
    TraceEvent *events = pages_map(capacity * sizeof *events);
    if (!events)
        return false;
    for (uint32_t i = 0; i < trace->count; i++)
        events[i] = trace->events[i];
    __atomic_store_n(&trace->events, events, __ATOMIC_RELEASE);
    trace->capacity = capacity;
    return true;
}

void trace_add(Trace *trace, uint32_t node, uint64_t start, uint64_t ticks)
{
    if (trace->count == MOST_EVENTS)
        drop_shortest(trace);
    if (ticks >= trace->shortest_ticks && (trace->count < trace->capacity || grow(trace))) {
        trace->events[trace->count] = (TraceEvent){start, ticks, node};
        __atomic_store_n(&trace->count, trace->count + 1, __ATOMIC_RELEASE);
    }
}
