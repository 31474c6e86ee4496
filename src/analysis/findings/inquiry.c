#include "analysis/findings/inquiry.h"

#include "binary/symbols.h"
#include "common/words.h"
#include "loops/source_text.h"
#include "profile/metrics.h"
#include "profile/names.h"

Inquiry inquiry_begin(Analysis *analysis, GArray *found, GStringChunk *strings)
{
    Profile *profile = analysis->profile;
    const Work *work = analysis->work;
    uint64_t preempted_ns =
        metric_value(profile_metric(profile, METRIC_PREEMPTED), OF_RUN, 0).value;
    return (Inquiry){
        .analysis = analysis,
        .profile = profile,
        .work = work,
        .work_ns = (double)work->ns,
        .preempted_ns = (double)MAX(preempted_ns, profile->time.preempted_ns),
        .is_large = profile->ranks > MOST_RANKS || profile->paths->len > MOST_PATHS,
        .found = found,
        .strings = strings,
        .scratch = g_ptr_array_new_with_free_func(g_free),
        .options = g_new0(BuildOptions *, profile->functions->len),
        .owners = g_new0(const CallPath *, profile->paths->len),
    };
}

void inquiry_end(Inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->scratch);
    g_free(inquiry->options);
    g_free(inquiry->owners);
}

const char *inquiry_text(Inquiry *inquiry, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(inquiry->strings, text);
}

const BuildOptions *inquiry_options(const Inquiry *inquiry, const Function *function)
{
    static const BuildOptions unknown;
    if (!function->module || !function->module->symbols ||
        function->cost.total_ns < inquiry->work->ns / 1000)
        return &unknown;
    BuildOptions **known = &inquiry->options[function->index];
    if (!*known) {
        g_ptr_array_add(inquiry->scratch, *known = g_new(BuildOptions, 1));
        **known = producer_options(symbols_producer(function->module->symbols, function->address));
    }
    return *known;
}

GPtrArray *inquiry_source(Inquiry *inquiry, const char *path)
{
    const SourceFile *file =
        g_hash_table_lookup(analysis_annotation(inquiry->analysis)->files, g_intern_string(path));
    return file ? source_text_read(file, NULL) : NULL;
}

const char *inquiry_command(Inquiry *inquiry, const char *view, const char *function)
{
    g_autofree char *name = function_name_bare(function);
    g_autofree char *word = shell_word(name);
    return inquiry_text(inquiry, "prof-report --view %s -f %s", view, word);
}

void inquiry_report(Inquiry *inquiry, Finding finding)
{
    Culprit culprit = finding.culprit;
    if (!finding.command && culprit.function)
        finding.command =
            inquiry_command(inquiry, culprit.line ? "source" : "callers", culprit.function);
    finding.command = finding.command ?: "prof-report --view tree";
    // The rank that a large job was judged by is freed before its findings.
    finding.culprit.function =
        culprit.function ? inquiry_text(inquiry, "%s", culprit.function) : NULL;
    finding.culprit.file = culprit.file ? inquiry_text(inquiry, "%s", culprit.file) : NULL;
    g_array_append_val(inquiry->found, finding);
}

const char *inquiry_name(Inquiry *inquiry, Culprit culprit)
{
    g_autofree char *name = function_name_bare(culprit.function ?: "the program");
    if (!culprit.file || !culprit.line)
        return inquiry_text(inquiry, "%s", name);
    g_autofree char *file = g_path_get_basename(culprit.file);
    return inquiry_text(inquiry, "%s (%s:%u)", name, file, culprit.line);
}

const char *inquiry_count(Inquiry *inquiry, double count)
{
    return count >= 1e9   ? inquiry_text(inquiry, "%.1f billion", count / 1e9)
           : count >= 1e6 ? inquiry_text(inquiry, "%.1f million", count / 1e6)
                          : inquiry_text(inquiry, "%.0f", count);
}

double inquiry_percent(const Inquiry *inquiry, double ns)
{
    return 100 * ns / inquiry->work_ns;
}

// The wall time that the run would have had without the profiler, and with a processor whenever it
// wanted one.
static double undisturbed_wall_ns(const Inquiry *inquiry)
{
    double all = inquiry->work_ns + (double)inquiry->work->mpi_setup_ns;
    return (double)inquiry->profile->wall_ns * all /
           (all + (double)inquiry->profile->time.overhead_ns + inquiry->preempted_ns);
}

Gain gain_of_shortening(const Inquiry *inquiry, double ns)
{
    return (Gain){.share = MIN(ns / (double)inquiry->profile->wall_ns, 1), .is_estimated = true};
}

// The wall time of a program that is mostly idle, such as a server, is not its own doing.
static bool is_mostly_idle(const Inquiry *inquiry)
{
    return inquiry->work_ns < undisturbed_wall_ns(inquiry) / 2 &&
           inquiry->work->idle_ns > inquiry->work->ns;
}

static double share_of_wall(const Inquiry *inquiry, double ns)
{
    return ns / (inquiry->work_ns + (double)inquiry->work->mpi_setup_ns);
}

Gain gain_of_saving(Inquiry *inquiry, const Function *function, double ns)
{
    double wall_ns = undisturbed_wall_ns(inquiry);
    Gain gain = {.share = share_of_wall(inquiry, ns), .is_estimated = true};
    if (is_mostly_idle(inquiry))
        return (Gain){.share = gain.share >= LEAST_GAIN ? gain.share : 0};
    // What only some of the threads do, the others wait for.
    unsigned threads = inquiry->profile->threads->len;
    if (function && threads > 1 && !inquiry->is_large && ns >= LEAST_GAIN * wall_ns) {
        const Balance *balance = analysis_balance(inquiry->analysis, LANES_THREADS);
        double each_ns = ns / MAX(balance->by_function[function->index].total.count, 1);
        gain.share = MAX(gain.share, MIN(each_ns / wall_ns, 1));
    }
    return gain;
}

Gain gain_of_cure(const Inquiry *inquiry, double ns, Cure cure)
{
    if (ns < HOT_SHARE * inquiry->work_ns)
        return (Gain){0};
    double share = share_of_wall(inquiry, ns), known = is_mostly_idle(inquiry) ? 0 : share;
    return (Gain){share * (cure.least + cure.most) / 2, false, known * cure.least,
                  known * cure.most};
}

bool gain_matters(const Inquiry *inquiry, Gain gain)
{
    if (!gain.is_estimated)
        return gain.share > 0;
    return gain.share >= LEAST_GAIN && gain.share * inquiry->work_ns >= LEAST_EVIDENCE_NS;
}
