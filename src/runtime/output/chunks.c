#include "runtime/output/chunks.h"

#include "runtime/base/messages.h"
#include "runtime/base/process.h"
#include "runtime/base/source.h"
#include "runtime/base/status.h"
#include "runtime/output/run.h"
#include "runtime/output/threads.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

METRIC(peak_resident, METRIC_PEAK_RESIDENT, "bytes", METRIC_MAXIMUM);

// An exec does not reset the kernel's figures.
static struct rusage usage_at_start;

static void note_start(void)
{
    system_call(SYS_getrusage, RUSAGE_SELF, &usage_at_start);
}

SOURCE(process_usage, .start = note_start, .fork = note_start);

static void write_process(Output *output, ProfileEnding ending, int signal)
{
    struct utsname system = {0};
    system_call(SYS_uname, &system);
    ProfileProcess record = {
        .start_unix_ns = process.start_unix_ns,
        .wall_ns = output->now.ns - process.start.ns,
        .pid = process.pid,
        .rank = run.rank,
        .ranks = run.ranks,
        .ending = ending,
        .signal = signal,
        .flags = process.flags,
    };
    output_begin_chunk(output, CHUNK_PROCESS, sizeof record);
    output_write(output, &record, sizeof record);
    output_write_text(output, process.program);
    output_write_text(output, system.nodename);
    output_end_chunk(output);
    for (Notice notice = 0; notice < NOTICE_COUNT; notice++) {
        if (notice_text(notice))
            output_text_chunk(output, CHUNK_NOTICE, notice_text(notice));
    }
}

static void write_usage(Writing *writing)
{
    struct rusage now = usage_at_start, *start = &usage_at_start;
    system_call(SYS_getrusage, RUSAGE_SELF, &now);
    Value values[] = {
        {values + 1, &metric_user, timeval_to_ns(now.ru_utime) - timeval_to_ns(start->ru_utime)},
        {values + 2, &metric_system, timeval_to_ns(now.ru_stime) - timeval_to_ns(start->ru_stime)},
        {values + 3, &metric_page_faults,
         now.ru_minflt + now.ru_majflt - start->ru_minflt - start->ru_majflt},
        {NULL, &peak_resident, status_peak_resident_bytes()},
    };
    for (Value *value = values; value; value = value->next)
        metrics_list(value->metric);
    writing_catch_up(writing);
    output_begin_chunk(writing->output, CHUNK_VALUES, sizeof(ProfileValue));
    writing_add_values(writing, VALUE_OF_PROCESS, 0, values);
    output_end_chunk(writing->output);
}

void chunks_write_all(Output *output, ProfileEnding ending, int signal)
{
    ProfileHeader header = {.version = PROFILE_VERSION};
    memcpy(header.magic, PROFILE_MAGIC, sizeof header.magic);
    output_write(output, &header, sizeof header);
    write_process(output, ending, signal);
    Writing writing = {.output = output};
    write_usage(&writing);
    SOURCES_CALL(write, output);
    for (const Thread *thread = threads_first(); thread; thread = thread->next) {
        writing_add_thread(&writing, thread);
        SOURCES_CALL(write_thread, output, thread);
    }
    output_begin_chunk(output, CHUNK_END, 0);
    output_end_chunk(output);
}
