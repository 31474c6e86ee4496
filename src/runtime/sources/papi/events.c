// Counts the events that PROFWRAP_EVENTS names.
#include "runtime/base/arena.h"
#include "runtime/base/messages.h"
#include "runtime/base/output.h"
#include "runtime/base/source.h"
#include "runtime/output/run.h"
#include "runtime/record/frames.h"
#include "runtime/sources/papi/papi.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_COUNTERS = 16 };

static Papi papi;
static pid_t counting_process;

static struct PapiEvent {
    Metric metric;
    int code;
    unsigned group; // a set takes the events of one PAPI component only
    int component;
} events[MOST_COUNTERS];
static unsigned event_count, groups;

// The event sets of one thread, by group.
typedef struct {
    int of_group[MOST_COUNTERS];
} Sets;

// Sentences for the report, each NUL-ended.
static char notices[4096];
static size_t notices_size;

__attribute__((format(printf, 1, 2))) static void complain(const char *format, ...)
{
    char cause[400];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    if (run.rank <= 0)
        message_say(false, "%s", cause);
    size_t room = sizeof notices - notices_size;
    size_t length = snprintf(notices + notices_size, room, "PROFWRAP_EVENTS: %s.", cause);
    notices_size += length < room ? length + 1 : 0;
}

static void free_sets(Sets *sets)
{
    long long ignored[MOST_COUNTERS];
    for (unsigned group = 0; group < groups; group++) {
        if (sets->of_group[group] != PAPI_NO_SET) {
            papi.stop(sets->of_group[group], ignored);
            papi_free_set(&papi, sets->of_group[group]);
        }
    }
}

// Starts the first `count` events. Returns PAPI's error, having undone everything if there is one.
static int start_sets(Sets *sets, unsigned count)
{
    int error = PAPI_OK;
    for (unsigned group = 0; group < groups; group++) {
        int *set = &sets->of_group[group];
        *set = PAPI_NO_SET;
        error = error ? error : papi.create_eventset(set);
        for (unsigned i = 0; i < count && !error; i++)
            if (events[i].group == group)
                error = papi.add_event(*set, events[i].code);
        error = error ? error : papi.start(*set);
    }
    if (error)
        free_sets(sets);
    return error;
}

typedef struct {
    Sets sets;
    long long last[MOST_COUNTERS]; // negative for a software event that nothing has defined yet
} Counting;

static __thread Counting *counting;

// Gives the owner the events since the last reading.
static void charge_owner(Thread *thread)
{
    for (unsigned group = 0; counting && group < groups; group++) {
        long long counts[MOST_COUNTERS], *count = counts;
        bool is_read = papi.read(counting->sets.of_group[group], counts) == PAPI_OK;
        for (unsigned i = 0; i < event_count; i++) {
            if (events[i].group != group)
                continue;
            long long now = is_read ? *count++ : -1;
            if (now >= 0 && counting->last[i] >= 0)
                *values_cell(&thread->arena, &thread->owner->values, &events[i].metric) +=
                    elapsed(counting->last[i], now);
            counting->last[i] = now;
        }
    }
}

static void start_thread(Thread *thread)
{
    counting = NULL;
    thread->reports_owner = false;
    // A forked child shares its parent's counters, and using PAPI there would stop them.
    if (!event_count || counting_process != getpid())
        return;
    papi_enter_thread(&papi);
    Counting *own = thread_make_data(thread, events, sizeof *own);
    if (!own || start_sets(&own->sets, event_count) != PAPI_OK)
        return;
    memset(own->last, -1, sizeof own->last);
    counting = own;
    thread->reports_owner = true;
    charge_owner(thread);
}

static void end_thread(Thread *thread)
{
    (void)thread;
    if (counting) {
        free_sets(&counting->sets);
        papi.unregister_thread();
    }
    counting = NULL;
}

// Keeps the event if it can be counted together with those before it. Returns PAPI's error.
static int try_event(const char *name)
{
    struct PapiEvent *event = &events[event_count];
    *event = (struct PapiEvent){
        .metric = {.name = name, .unit = "", .flags = METRIC_OPTIONAL | METRIC_OF_OWNER},
        .group = groups};
    int error = papi.event_name_to_code(name, &event->code);
    if (error)
        return error;
    event->component = papi.get_event_component(event->code);
    for (unsigned i = 0; i < event_count; i++) {
        if (events[i].code == event->code)
            return PAPI_OK;
        if (events[i].component == event->component)
            event->group = events[i].group;
    }
    unsigned groups_before = groups;
    groups += event->group == groups;
    Sets trial;
    error = start_sets(&trial, event_count + 1);
    if (error) {
        groups = groups_before;
        return error;
    }
    free_sets(&trial);
    event_count++;
    metrics_list(&event->metric);
    return PAPI_OK;
}

static void choose_events(const char *wanted)
{
    static char names[4096];
    if (strlen(wanted) >= sizeof names) {
        complain("no events are counted: the list is longer than %zu bytes", sizeof names - 1);
        return;
    }
    char *rest = memcpy(names, wanted, strlen(wanted) + 1);
    for (const char *name; (name = strsep(&rest, ", \t\r\n"));) {
        int error = *name && event_count < MOST_COUNTERS ? try_event(name) : PAPI_OK;
        if (error)
            complain("%.200s is not counted (%s); prof-wrap --list-events shows what works here",
                     name, papi.strerror(error));
        else if (*name && event_count == MOST_COUNTERS &&
                 events[MOST_COUNTERS - 1].metric.name != name)
            complain("%.200s is not counted: the limit is %d events", name, MOST_COUNTERS);
    }
}

static void write_notices(Output *output)
{
    for (size_t at = 0; at < notices_size; at += strlen(notices + at) + 1)
        output_text_chunk(output, CHUNK_NOTICE, notices + at);
}

static void events_start(void)
{
    const char *wanted = process_setting("PROFWRAP_EVENTS");
    if (!wanted)
        return;
    Thread *thread = frames_claim((uintptr_t)PROFWRAP_HERE);
    if (!thread)
        return;
    frames_begin_overhead(thread);
    counting_process = getpid();
    const char *problem = papi_load(&papi);
    if (problem) {
        complain("no events are counted: %s", problem);
    } else {
        papi.thread_init(pthread_self);
        choose_events(wanted);
    }
    start_thread(thread);
    frames_end_overhead(thread);
    frames_forget_deferred(thread);
    frames_release(thread);
}

SOURCE(papi, .constructed = events_start, .thread_start = start_thread, .thread_end = end_thread,
       .owner_ends = charge_owner, .write = write_notices);
