// small-io: many system calls that each move little data, or that open the same files again.
#include "analysis/findings/blame.h"
#include "analysis/usage.h"
#include "profile/files.h"

#include <string.h>

#define IO_COMMAND "prof-report --view io"

static bool starts_with_any(const char *name, const char *const *starts)
{
    while (*starts && !g_str_has_prefix(name, *starts))
        starts++;
    return *starts;
}

static bool uses_stream(const Function *function)
{
    static const char *const names[] = {"fread", "fwrite", "fput",   "put",     "fget", "get",
                                        "print", "vprint", "fprint", "vfprint", NULL};
    return function->kind == KIND_IO && starts_with_any(function->name, names);
}

// The system calls within stdio are not seen, but their time is what nothing else accounts for.
static bool streams_load_kernel(const Profile *profile)
{
    double ns = (double)usage_of(profile).system_ns.value, bytes = 0, stream_ns = 0;
    for (guint i = 0; i < profile->paths->len; i++) {
        const CallPath *path = profile->paths->pdata[i];
        FunctionKind kind = path->function->kind;
        if (uses_stream(path->function)) {
            bytes += path_bytes(profile, path);
            stream_ns += (double)path->cost.self_cpu_ns;
        } else if (kind == KIND_KERNEL || kind == KIND_IO || kind == KIND_WAIT ||
                   kind == KIND_MPI) {
            ns -= (double)path->cost.self_cpu_ns;
        }
    }
    return ns > bytes * UNBUFFERED_SYSTEM_NS_PER_BYTE && ns > stream_ns * UNBUFFERED_SYSTEM_SHARE;
}

// Time asleep is left out, but for a sync: a read that waits for its data would wait for a larger
// piece as well.
static double small_call_time(const Inquiry *inquiry, const CallPath *path, bool loads_kernel)
{
    static const char *const system_calls[] = {"read",  "write",  "pread", "pwrite",
                                               "lseek", "fflush", "fseek", NULL};
    static const char *const syncs[] = {"fsync", "fdatasync", NULL};
    if (path->function->kind != KIND_IO || path->function->cost.calls < MANY_CALLS)
        return 0;
    const char *name = path->function->name;
    double calls = (double)path->cost.calls, ns = (double)path->cost.self_cpu_ns;
    double bytes = path_bytes(inquiry->profile, path);
    if (bytes >= calls * SMALL_BYTES)
        return 0;
    if (starts_with_any(name, syncs))
        return (double)path->cost.self_ns;
    bool is_unbuffered = ns > calls * UNBUFFERED_NS_PER_CALL &&
                         (loads_kernel || ns > bytes * UNBUFFERED_NS_PER_BYTE);
    return starts_with_any(name, system_calls) || (is_unbuffered && uses_stream(path->function))
               ? ns
               : 0;
}

static double opening_time(G_GNUC_UNUSED const Inquiry *inquiry, const CallPath *path)
{
    static const char *const names[] = {"open", "fopen", "close", "fclose", NULL};
    const Function *function = path->function;
    bool opens = function->kind == KIND_IO && function->cost.calls >= MANY_CALLS &&
                 starts_with_any(function->name, names);
    return opens ? (double)path->cost.self_ns : 0;
}

// A server cannot gather the requests and answers of different clients.
static bool is_mostly_on_sockets(Profile *profile)
{
    g_autoptr(GPtrArray) files = profile_read_files(profile);
    uint64_t all_calls = 0, socket_calls = 0;
    for (guint i = 0; i < files->len; i++) {
        const FileUse *file = files->pdata[i];
        all_calls += file_use_calls(file);
        socket_calls += g_strcmp0(file->name, "(sockets)") == 0 ? file_use_calls(file) : 0;
    }
    return socket_calls > all_calls / 2;
}

typedef struct {
    const char *name; // of the costliest
    double calls, bytes;
} SmallCalls;

static SmallCalls calls_of_culprit(Inquiry *inquiry, const Blame *blame)
{
    SmallCalls sum = {"I/O", 0, 0};
    double most_ns = 0;
    for (guint i = 0; i < inquiry->profile->paths->len; i++) {
        const CallPath *path = inquiry->profile->paths->pdata[i];
        const CallPath *owner = blame->by_path[i] ? blame_owner(inquiry, path) : NULL;
        if (!blame->by_path[i] || (owner ? owner->function : NULL) != blame->function)
            continue;
        sum.name = blame->by_path[i] > most_ns ? path->function->name : sum.name;
        most_ns = MAX(most_ns, blame->by_path[i]);
        sum.calls += (double)path->cost.calls;
        sum.bytes += path_bytes(inquiry->profile, path);
    }
    return sum;
}

// Closing a file empties its buffer, so a function that keeps it open saves its small calls too.
// Returns whether that leaves too few of them to matter.
static bool report_reopening(Inquiry *inquiry, const Blame *small)
{
    Blame blame = blame_find(inquiry, opening_time);
    Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
    if (!gain_matters(inquiry, gain))
        return false;
    g_autoptr(GPtrArray) files = profile_read_files(inquiry->profile);
    double uses = 0, openings = calls_of_culprit(inquiry, &blame).calls / 2;
    for (guint i = 0; i < files->len; i++) {
        const FileUse *file = files->pdata[i];
        if (file->totals.flags & FILE_OTHERS)
            return false;
        uses += file->processes;
    }
    if (openings < OPENINGS_PER_FILE * uses || is_mostly_on_sockets(inquiry->profile))
        return false;
    bool are_few = calls_of_culprit(inquiry, small).calls <= SMALL_CALLS_PER_OPENING * openings;
    double small_ns = small->function == blame.function && are_few ? small->ns : 0;
    gain = gain_of_saving(inquiry, blame.function, blame.all_ns + small_ns);
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence =
        inquiry_text(inquiry, "opening and closing the same files %s times takes %s.%s",
                     inquiry_count(inquiry, openings), blame_text(inquiry, &blame, culprit),
                     small_ns ? inquiry_text(inquiry, " The small calls between take %.0f%%.",
                                             inquiry_percent(inquiry, small_ns))
                              : "");
    inquiry_report(inquiry, (Finding){"small-io", culprit, gain, evidence,
                                      "Keep the file open from one use to the next.", IO_COMMAND});
    return small_ns &&
           !gain_matters(inquiry, gain_of_saving(inquiry, NULL, small->all_ns - small_ns));
}

static void report_small_calls(Inquiry *inquiry, Blame blame)
{
    Gain gain = gain_of_saving(inquiry, blame.function, blame.all_ns);
    if (!gain_matters(inquiry, gain) || is_mostly_on_sockets(inquiry->profile))
        return;
    SmallCalls calls = calls_of_culprit(inquiry, &blame);
    Culprit culprit = blame_culprit(inquiry, &blame);
    const char *evidence = inquiry_text(
        inquiry, "small I/O takes %s: %s calls such as %s, with %.0f bytes on average.",
        blame_text(inquiry, &blame, culprit), inquiry_count(inquiry, calls.calls), calls.name,
        calls.bytes / MAX(calls.calls, 1));
    const char *remedy = strstr(calls.name, "read") || strstr(calls.name, "get")
                             ? "Read large blocks, or read through a buffer such as stdio's."
                             : "Gather the data into large blocks, and do not flush after each "
                               "record (std::endl flushes).";
    inquiry_report(inquiry, (Finding){"small-io", culprit, gain, evidence, remedy, IO_COMMAND});
}

void rule_small_io(Inquiry *inquiry)
{
    bool loads_kernel = streams_load_kernel(inquiry->profile);
    double *times = blame_new_times(inquiry);
    for (guint i = 0; i < inquiry->profile->paths->len; i++)
        times[i] = small_call_time(inquiry, inquiry->profile->paths->pdata[i], loads_kernel);
    Blame small = blame_of_times(inquiry, times);
    if (!report_reopening(inquiry, &small))
        report_small_calls(inquiry, small);
}
