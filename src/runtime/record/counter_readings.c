#include "runtime/record/counter_readings.h"

#include "format/job_format.h"
#include "runtime/base/vectors.h"
#include "runtime/counters.h"
#include "runtime/record/frames.h"

typedef struct ThreadCounters {
    void *state;
    bool has_last;
    uint64_t last[MOST_COUNTERS];
} ThreadCounters;

static const CounterSource *source;

unsigned counter_readings_width(void)
{
    return source ? source->count : 0;
}

void counters_enable(const CounterSource *new_source)
{
    source = new_source;
    Thread *thread = frames_claim((uintptr_t)PROFWRAP_HERE);
    if (thread) {
        counter_readings_start(thread);
        // The process has only just begun, so its time so far went into setting up the source.
        uint64_t now = clock_ticks();
        thread->overhead_ticks += elapsed(thread->last_tick, now);
        thread->last_tick = now;
        frames_release(thread);
    }
}

void counter_readings_start(Thread *thread)
{
    void *state = source ? source->start() : NULL;
    ThreadCounters *counters = state ? arena_allocate(&thread->tree.arena, sizeof *counters) : NULL;
    if (counters) {
        counters->state = state;
        counters->has_last = source->read(state, counters->last);
    }
    thread->counters = counters;
}

void counter_readings_stop(Thread *thread)
{
    if (thread->counters)
        source->stop(thread->counters->state);
    thread->counters = NULL;
}

static uint64_t *new_counts(Thread *thread)
{
    uint64_t *counts = arena_allocate(&thread->tree.arena, source->count * sizeof *counts);
    for (unsigned i = 0; counts && i < source->count; i++)
        counts[i] = COUNTER_NOT_MEASURED;
    return counts;
}

static void add_difference(uint64_t *count, uint64_t before, uint64_t now)
{
    if (before != COUNTER_NOT_MEASURED && now != COUNTER_NOT_MEASURED)
        *count = (*count == COUNTER_NOT_MEASURED ? 0 : *count) + (now > before ? now - before : 0);
}

static void read_and_charge(void *argument)
{
    Thread *thread = argument;
    ThreadCounters *counters = thread->counters;
    Node *owner = thread->owner;
    uint64_t now[MOST_COUNTERS];
    bool had_last = counters->has_last;
    counters->has_last = source->read(counters->state, now);
    if (!counters->has_last)
        return;
    if (had_last && !owner->counters)
        owner->counters = new_counts(thread);
    for (unsigned i = 0; i < source->count; i++) {
        if (had_last && owner->counters)
            add_difference(&owner->counters[i], counters->last[i], now[i]);
        counters->last[i] = now[i];
    }
}

void counter_readings_charge(Thread *thread)
{
    call_keeping_vectors(read_and_charge, thread);
}
