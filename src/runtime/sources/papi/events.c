// Counts the events that PROFWRAP_EVENTS names.
#include "runtime/base/arena.h"
#include "runtime/base/messages.h"
#include "runtime/base/output.h"
#include "runtime/base/source.h"
#include "runtime/counters.h"
#include "runtime/output/run.h"
#include "runtime/sources/io/timed.h"
#include "runtime/sources/papi/papi.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Papi papi;
static pid_t counting_process;

static struct PapiEvent {
    const char *name;
    int code;
    unsigned group; // a set takes the events of one PAPI component only
    int component;
} events[MOST_COUNTERS];
static unsigned groups;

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

static CounterSource source;

static void *start_thread(void)
{
    // A forked child shares its parent's counters, and using PAPI there would stop them.
    if (counting_process != getpid())
        return NULL;
    papi_enter_thread(&papi);
    Sets *sets = pages_map(sizeof *sets);
    if (sets && start_sets(sets, source.count) == PAPI_OK)
        return sets;
    if (sets)
        pages_unmap(sets, sizeof *sets);
    return NULL;
}

// A software event that nothing has defined yet reads as -1, which is COUNTER_NOT_MEASURED.
static bool read_thread(void *state, uint64_t *values)
{
    const Sets *sets = state;
    for (unsigned group = 0; group < groups; group++) {
        long long counts[MOST_COUNTERS], *count = counts;
        if (papi.read(sets->of_group[group], counts) != PAPI_OK)
            return false;
        for (unsigned i = 0; i < source.count; i++)
            if (events[i].group == group)
                values[i] = *count++;
    }
    return true;
}

static void stop_thread(void *sets)
{
    free_sets(sets);
    papi.unregister_thread();
    pages_unmap(sets, sizeof(Sets));
}

static CounterSource source = {0, start_thread, read_thread, stop_thread};

// Keeps the event if it can be counted together with those before it. Returns PAPI's error.
static int try_event(const char *name)
{
    struct PapiEvent *event = &events[source.count];
    *event = (struct PapiEvent){.name = name, .group = groups};
    int error = papi.event_name_to_code(name, &event->code);
    if (error)
        return error;
    event->component = papi.get_event_component(event->code);
    for (unsigned i = 0; i < source.count; i++) {
        if (events[i].code == event->code)
            return PAPI_OK;
        if (events[i].component == event->component)
            event->group = events[i].group;
    }
    unsigned groups_before = groups;
    groups += event->group == groups;
    Sets trial;
    error = start_sets(&trial, source.count + 1);
    if (error) {
        groups = groups_before;
        return error;
    }
    free_sets(&trial);
    source.count++;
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
        int error = *name && source.count < MOST_COUNTERS ? try_event(name) : PAPI_OK;
        if (error)
            complain("%.200s is not counted (%s); prof-wrap --list-events shows what works here",
                     name, papi.strerror(error));
        else if (*name && source.count == MOST_COUNTERS && events[MOST_COUNTERS - 1].name != name)
            complain("%.200s is not counted: the limit is %d events", name, MOST_COUNTERS);
    }
}

static void write_events(Output *output)
{
    for (size_t at = 0; at < notices_size; at += strlen(notices + at) + 1) {
        output_begin_chunk(output, CHUNK_NOTICE, 0);
        output_write(output, notices + at, strlen(notices + at) + 1);
        output_end_chunk(output);
    }
    if (!source.count)
        return;
    output_begin_chunk(output, CHUNK_COUNTER_NAMES, 0);
    for (unsigned i = 0; i < source.count; i++)
        output_write(output, events[i].name, strlen(events[i].name) + 1);
    output_end_chunk(output);
}

static void events_start(void)
{
    const char *wanted = secure_getenv("PROFWRAP_EVENTS");
    if (!wanted || !*wanted)
        return;
    io_muted++;
    counting_process = getpid();
    const char *problem = papi_load(&papi);
    if (problem) {
        complain("no events are counted: %s", problem);
    } else {
        papi.thread_init(pthread_self);
        choose_events(wanted);
    }
    if (source.count)
        counters_enable(&source);
    io_muted--;
}

SOURCE(papi, .constructed = events_start, .write = write_events);
