// The environment variable by which a program's run passes to the programs that it starts.
// Uses libc only, and allocates nothing.
#pragma once

#include "format/home.h"

#include <inttypes.h>
#include <linux/limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RUN_VARIABLE "PROFWRAP_RUN"

// Which programs record.
typedef enum {
    SCOPE_INSTRUMENTED = 1,
    SCOPE_ALL,  // under prof-run
    SCOPE_NONE, // below a program that set a seccomp filter, which they inherit
} RunScope;

// The text is these numbers in hexadecimal, each followed by a colon, then the folder.
typedef struct {
    uint64_t scope;
    uint64_t repeat;
    // Where the run began: ProfileOrigin.start_folder, and the two hashes below.
    uint64_t start_folder, launcher, output_setting;
    char folder[PATH_MAX]; // the run's, absolute
} RunVariable;

enum { RUN_VARIABLE_SIZE = sizeof RUN_VARIABLE "=" + 5 * sizeof "0123456789abcdef" + PATH_MAX };

// 0 for no text.
static inline uint64_t run_hash(const char *text)
{
    return text && *text ? home_hash(text, strlen(text)) : 0;
}

// A program that is given an output folder of its own starts a run of its own.
static inline uint64_t run_output_setting(void)
{
    return run_hash(secure_getenv("PROFWRAP_OUTPUT"));
}

// A hash of what MPI's launchers tell a rank; 0 outside them. If it has changed since the run
// began, the launcher is within the run, and so all of the job's ranks are.
static inline uint64_t run_launcher(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK",      "PMI_RANK",
                                        "PALS_RANKID",          "FLUX_TASK_RANK", "SLURM_STEP_ID",
                                        "PROFWRAP_JOB"};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        hash = hash * 31 + run_hash(secure_getenv(names[i]));
    return hash;
}

// As NAME=VALUE.
static inline void run_variable_print(const RunVariable *run, char text[RUN_VARIABLE_SIZE])
{
    snprintf(text, RUN_VARIABLE_SIZE,
             RUN_VARIABLE "=%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%s",
             run->scope, run->repeat, run->start_folder, run->launcher, run->output_setting,
             run->folder);
}

// False if the variable is unset or malformed, and always in a set-user-ID program.
static inline bool run_variable_read(RunVariable *run)
{
    uint64_t *numbers[] = {&run->scope, &run->repeat, &run->start_folder, &run->launcher,
                           &run->output_setting};
    char *at = secure_getenv(RUN_VARIABLE);
    for (size_t i = 0; at && i < sizeof numbers / sizeof *numbers; i++) {
        *numbers[i] = strtoull(at, &at, 16);
        at = *at == ':' ? at + 1 : NULL;
    }
    if (!at || *at != '/' || strlen(at) >= sizeof run->folder)
        return false;
    memcpy(run->folder, at, strlen(at) + 1);
    return true;
}

// The date of a time as YYYYMMDD. gmtime would lock, allocate and read the time zone before the
// program has set it.
static inline unsigned run_date(uint64_t unix_seconds)
{
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (unsigned months = 0, days = unix_seconds / (24 * 3600);; months++) {
        unsigned year = 1970 + months / 12, month = months % 12;
        unsigned length = lengths[month] + (month == 1 && year % 4 == 0);
        if (days < length)
            return year * 10000 + (month + 1) * 100 + days + 1;
        days -= length;
    }
}

// Keeps a name that comes from outside to one harmless component of a path.
static inline void run_make_name_plain(char *name)
{
    for (char *at = name; *at; at++) {
        if (*at == '/' || (unsigned char)*at <= ' ' || (at == name && (*at == '.' || *at == '-')))
            *at = '_';
    }
}

// Names a new run, so that no two on any hosts clash.
static inline void run_name_new(char name[NAME_MAX + 1], const char *program, uint64_t unix_seconds,
                                uint64_t random)
{
    const char *slash = strrchr(program, '/'), *base = slash ? slash + 1 : program;
    unsigned seconds = unix_seconds % (24 * 3600);
    snprintf(name, NAME_MAX + 1, "%.64s-%u-%02u%02u%02u-%010" PRIx64, *base ? base : "program",
             run_date(unix_seconds), seconds / 3600, seconds / 60 % 60, seconds % 60,
             random & UINT64_C(0xffffffffff));
    run_make_name_plain(name);
}
