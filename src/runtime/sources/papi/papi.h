// PAPI, loaded at run time. Nothing is needed to build this, and it takes any version from 5 on:
// what is declared here has not changed since.
#pragma once

#include <stdbool.h>

enum { PAPI_OK = 0, PAPI_NO_SET = -1 };

typedef struct {
    void *library;
    int version; // major and minor, in the top two bytes

    int (*library_init)(int version);
    int (*thread_init)(unsigned long (*identify)(void));
    int (*unregister_thread)(void);
    char *(*strerror)(int error);
    int (*event_name_to_code)(const char *name, int *code);
    int (*get_event_component)(int code);
    int (*create_eventset)(int *set);
    int (*add_event)(int set, int code);
    int (*start)(int set);
    int (*read)(int set, long long *values);
    int (*stop)(int set, long long *values);
    int (*cleanup_eventset)(int set);
    int (*destroy_eventset)(int *set);
} Papi;

// Loads and initialises PAPI. Returns NULL, or what went wrong and what to do, in static storage.
const char *papi_load(Papi *papi);

// To be called by each further thread before it uses PAPI.
void papi_enter_thread(const Papi *papi);

// Frees an event set that is not running.
void papi_free_set(const Papi *papi, int set);
