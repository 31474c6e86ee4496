// Extra-P's JSON Lines: a line for each function, run, metric and repeat.
// Extra-P wants every function in every run, so one that a run never met has zeros there.
#include "analysis/scaling.h"
#include "report/export/export.h"
#include "report/text.h"

#include <jansson.h>

static json_t *parameters_of(const Scaling *scaling, const ScalingRun *run)
{
    json_t *parameters = json_object();
    for (unsigned i = 0; i < MAX(scaling->parameters->len, 1); i++) {
        const char *name = scaling->parameters->len ? scaling->parameters->pdata[i] : "ranks";
        g_autofree char *printable = text_printable(name);
        json_object_set_new(parameters, printable, json_real(scaling_parameter(run, name)));
    }
    return parameters;
}

static void write_function(const Scaling *scaling, const char *name, FILE *out)
{
    static const struct {
        const char *name;
        Figure figure;
        double unit;
    } metrics[] = {
        {"time", FIGURE_SELF, 1e9}, {"total_time", FIGURE_TOTAL, 1e9}, {"visits", FIGURE_CALLS, 1}};
    g_autofree char *printable = text_printable(name);
    g_autoptr(GString) callpath = g_string_new(printable);
    // That would separate a caller from its callee.
    g_string_replace(callpath, "->", "-\\x3e", 0);
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        const ScalingRun *run = &g_array_index(scaling->runs, ScalingRun, i);
        const Namesakes *namesakes = repeats_find(run->repeats, name);
        double ranks = MAX(run->repeats->analysis->profile->ranks, 1);
        for (size_t j = 0; j < G_N_ELEMENTS(metrics); j++) {
            for (unsigned repeat = 0; repeat < run->repeats->count; repeat++) {
                double value = namesakes_value(run->repeats, namesakes, metrics[j].figure, repeat);
                json_auto_t *line =
                    json_pack("{so ss ss sf}", "params", parameters_of(scaling, run), "callpath",
                              callpath->str, "metric", metrics[j].name, "value",
                              value / metrics[j].unit / ranks);
                json_dumpf(line, out, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
                putc('\n', out);
            }
        }
    }
}

bool extrap_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    g_autoptr(Scaling) scaling = scaling_new(report->runs);
    g_autoptr(GPtrArray) names = scaling_function_names(scaling);
    for (unsigned i = 0; i < names->len; i++)
        write_function(scaling, names->pdata[i], out);
    return true;
}
