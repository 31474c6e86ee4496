#include "runtime/output/run.h"

#include "format/home.h"
#include "format/profile_format.h"
#include "runtime/base/files.h"
#include "runtime/base/process.h"
#include "runtime/base/system_call.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

Run run = {.rank = -1};

static char output[PATH_MAX];
static bool is_default;
static char run_name[NAME_MAX + 1], file_name[48];

static uint64_t random_40_bits(void)
{
    uint64_t number = process.start_unix_ns * 31 + process.pid;
    system_call(SYS_getrandom, &number, sizeof number, GRND_NONBLOCK);
    return number & UINT64_C(0xffffffffff);
}

// As YYYYMMDD. gmtime would lock, allocate and read the time zone before the program has set it.
static unsigned date_of(unsigned days)
{
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    for (unsigned months = 0;; months++) {
        unsigned year = 1970 + months / 12, month = months % 12;
        unsigned length = lengths[month] + (month == 1 && year % 4 == 0);
        if (days < length)
            return year * 10000 + (month + 1) * 100 + days + 1;
        days -= length;
    }
}

// Keeps a name that comes from outside to one harmless component.
static void make_plain(char *name)
{
    for (char *at = name; *at; at++) {
        if (*at == '/' || (unsigned char)*at <= ' ' || (at == name && (*at == '.' || *at == '-')))
            *at = '_';
    }
}

static void name_file(void)
{
    snprintf(file_name, sizeof file_name, "%d-%010" PRIx64 PROFILE_SUFFIX, process.pid,
             random_40_bits());
}

void run_start(const char *output_folder)
{
    enum { DAY = 24 * 3600 };
    process_absolute_path(output, output_folder);
    is_default = !strcmp(output_folder, PROFILE_OUTPUT_DIR);
    const char *slash = strrchr(process.program, '/');
    unsigned seconds = process.start_unix_ns / NS_PER_SECOND % DAY;
    snprintf(run_name, sizeof run_name, "%.64s-%u-%02u%02u%02u-%010" PRIx64,
             slash ? slash + 1 : "program", date_of(process.start_unix_ns / NS_PER_SECOND / DAY),
             seconds / 3600, seconds / 60 % 60, seconds % 60, random_40_bits());
    make_plain(run_name);
    name_file();
}

void run_set_home(uint64_t hash)
{
    if (!is_default)
        return;
    size_t length = home_find(hash, output);
    if (length && length + sizeof "/" PROFILE_OUTPUT_DIR <= sizeof output) {
        memcpy(output + length, "/" PROFILE_OUTPUT_DIR, sizeof "/" PROFILE_OUTPUT_DIR);
        is_default = false;
    }
}

void run_after_fork(void)
{
    name_file();
}

void run_join(const char *job, int rank, int ranks)
{
    static char path[PATH_MAX];
    char name[sizeof run_name];
    snprintf(name, sizeof name, "job-%s", job);
    make_plain(name);
    if (strcmp(name, run_name) != 0 && run_profile_path(path) && file_remove(path) == 0 &&
        run_folder(path))
        folder_remove(path);
    memcpy(run_name, name, sizeof name);
    run = (Run){rank, ranks};
}

static bool join_path(char *path, const char *folder, const char *name)
{
    int length = snprintf(path, PATH_MAX, "%s/%s%s%s", output, folder, *name ? "/" : "", name);
    errno = *output ? ENAMETOOLONG : ENOENT;
    return *output && length < PATH_MAX;
}

bool run_folder(char *path)
{
    return join_path(path, run_name, "");
}

bool run_profile_path(char *path)
{
    return join_path(path, run_name, file_name);
}

bool run_symbols_path(char *path, const char *key)
{
    return join_path(path, PROFILE_SYMBOLS_DIR, key);
}
