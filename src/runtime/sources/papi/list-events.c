// The program behind prof-wrap --list-events: the processor, and the events that can be counted on
// it. It loads PAPI just as an instrumented program does.
#include "runtime/sources/papi/papi.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { PRESET_EVENTS = (int)0x80000000, NATIVE_EVENTS = 0x40000000, ENUM_NEXT = 0, ENUM_FIRST = 1 };

// How PAPI's structures begin; their ends differ from version to version.
typedef struct {
    int cpus_per_node, threads_per_core, cores_per_socket, sockets, nodes, cpus;
    int vendor_number;
    char vendor[128];
    int model_number;
    char model[128];
} Hardware;

typedef struct {
    char name[128], short_name[64], description[128];
    char version[64], support_version[64], kernel_version[64];
    char disabled_reason[128];
} Component;

typedef struct {
    unsigned code;
    char name[1024], summary[64], description[1024];
    char rest[1 << 16];
} Event;

typedef struct {
    Papi papi;
    const Hardware *(*get_hardware_info)(void);
    int (*num_components)(void);
    const Component *(*get_component_info)(int component);
    int (*enum_cmp_event)(int *code, int step, int component);
    int (*get_event_info)(int code, Event *event);
    unsigned listed;
} Lister;

static bool can_count(const Papi *papi, int code)
{
    int set = PAPI_NO_SET;
    if (papi->create_eventset(&set) != PAPI_OK)
        return false;
    bool works = papi->add_event(set, code) == PAPI_OK;
    papi_free_set(papi, set);
    return works;
}

static void list_range(Lister *lister, int code, int component)
{
    static Event event;
    for (int step = ENUM_FIRST; lister->enum_cmp_event(&code, step, component) == PAPI_OK;
         step = ENUM_NEXT) {
        if (lister->get_event_info(code, &event) != PAPI_OK || !can_count(&lister->papi, code))
            continue;
        for (char *end; (end = strchr(event.description, '\n'));)
            *end = ' ';
        printf("  %-24s %s\n", event.name, event.description);
        lister->listed++;
    }
}

static void list_component(Lister *lister, int number)
{
    const Component *component = lister->get_component_info(number);
    if (!component)
        return;
    printf("\n%s: %s\n", component->name, component->description);
    unsigned before = lister->listed;
    // The portable PAPI_ names belong to the processor's component, which is the first.
    if (number == 0)
        list_range(lister, PRESET_EVENTS, number);
    list_range(lister, NATIVE_EVENTS, number);
    if (lister->listed == before)
        printf("  no events%s%s\n", *component->disabled_reason ? ": " : "",
               component->disabled_reason);
}

static int fail(const char *problem)
{
    fprintf(stderr, "prof-wrap: %s\n", problem);
    return 2;
}

int main(void)
{
    Lister lister = {0};
    const char *problem = papi_load(&lister.papi);
    if (problem)
        return fail(problem);
#define FIND(name) (lister.name = dlsym(lister.papi.library, "PAPI_" #name))
    if (!FIND(get_hardware_info) || !FIND(num_components) || !FIND(get_component_info) ||
        !FIND(enum_cmp_event) || !FIND(get_event_info))
        return fail(dlerror());

    printf("PAPI %d.%d\n", lister.papi.version >> 24, lister.papi.version >> 16 & 0xff);
    const Hardware *hardware = lister.get_hardware_info();
    if (hardware)
        printf("Processor: %s (%s); CPUs: %d, sockets: %d, cores per socket: %d\n", hardware->model,
               hardware->vendor, hardware->cpus, hardware->sockets, hardware->cores_per_socket);
    for (int component = 0; component < lister.num_components(); component++)
        list_component(&lister, component);
    fputs(lister.listed
              ? "\nCount some with: PROFWRAP_EVENTS=NAME,NAME ./program\n"
              : "\nPAPI can count nothing here. Virtual machines often hide the counters, and\n"
                "/proc/sys/kernel/perf_event_paranoid must be 2 or less.\n",
          stdout);
    return 0;
}
