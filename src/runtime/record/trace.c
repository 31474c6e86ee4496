#include "runtime/record/trace.h"

#include "runtime/record/arena.h"

enum { MOST_EVENTS = 1 << 18 };

bool trace_is_on;

static void drop_shortest(struct trace *trace)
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

void trace_add(struct trace *trace, uint32_t node, uint64_t start, uint64_t ticks)
{
    if (!trace->events)
        trace->events = pages_map(MOST_EVENTS * sizeof *trace->events);
    if (trace->count == MOST_EVENTS)
        drop_shortest(trace);
    if (trace->events && ticks >= trace->shortest_ticks) {
        trace->events[trace->count] = (struct trace_event){start, ticks, node};
        __atomic_store_n(&trace->count, trace->count + 1, __ATOMIC_RELEASE);
    }
}
