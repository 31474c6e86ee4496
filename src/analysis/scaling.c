#include "analysis/scaling.h"

#include "analysis/sampling.h"

// A function matters if it has this share of a figure in any run, or loses it of the wall time.
static const double LEAST_SHARE = 0.005;
// Beside sampling, caches and clock rates make a time miss its formula by about this share.
static const double TIME_DRIFT = 0.07;

static ScalingRun *run_at(const Scaling *scaling, unsigned i)
{
    return &g_array_index(scaling->runs, ScalingRun, i);
}

static const char *label_of(const ScalingRun *run)
{
    return run->repeats->analysis->profile->label ?: "";
}

static void set_parameter(ScalingRun *run, const char *name, double value)
{
    g_hash_table_insert(run->parameters, g_strdup(name), g_memdup2(&value, sizeof value));
}

double scaling_parameter(const ScalingRun *run, const char *name)
{
    const double *value = g_hash_table_lookup(run->parameters, name);
    return value ? *value : NAN;
}

static void read_parameters(ScalingRun *run, GPtrArray *names)
{
    set_parameter(run, "ranks", MAX(run->repeats->analysis->profile->job_ranks, 1));
    set_parameter(run, "threads", run->repeats->threads);
    g_auto(GStrv) words = g_strsplit_set(label_of(run), " ,;", -1);
    for (char **word = words; *word; word++) {
        char *equals = strchr(*word, '='), *end;
        if (!equals || equals == *word)
            continue;
        double value = g_ascii_strtod(equals + 1, &end);
        if (!(value > 0 && isfinite(value)) || *end)
            continue;
        *equals = '\0';
        set_parameter(run, *word, value);
        if (!g_ptr_array_find_with_equal_func(names, *word, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(*word));
    }
}

unsigned scaling_count_sizes(const Scaling *scaling, const char *parameter)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_double_hash, g_double_equal);
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        double *size = g_hash_table_lookup(run_at(scaling, i)->parameters, parameter);
        if (!size)
            return 0;
        g_hash_table_add(sizes, size);
    }
    return g_hash_table_size(sizes);
}

// Threads that only follow the ranks are no parameter of their own.
static void keep_varying_parameters(Scaling *scaling)
{
    bool follow_ranks = true;
    const ScalingRun *first = run_at(scaling, 0);
    for (unsigned i = 0; i < scaling->runs->len; i++)
        follow_ranks &= run_at(scaling, i)->repeats->threads * scaling_parameter(first, "ranks") ==
                        first->repeats->threads * scaling_parameter(run_at(scaling, i), "ranks");
    const char *const own[] = {"ranks", "threads"};
    for (size_t i = 0; i < (follow_ranks ? 1 : 2); i++)
        if (!g_ptr_array_find_with_equal_func(scaling->parameters, own[i], g_str_equal, NULL))
            g_ptr_array_add(scaling->parameters, g_strdup(own[i]));
    for (unsigned i = scaling->parameters->len; i-- > 0;)
        if (scaling_count_sizes(scaling, scaling->parameters->pdata[i]) < 2)
            g_ptr_array_remove_index(scaling->parameters, i);
}

static gint smallest_first(gconstpointer a, gconstpointer b, gpointer data)
{
    const ScalingRun *one = a, *other = b;
    const GPtrArray *parameters = data;
    double difference = (double)one->repeats->threads - other->repeats->threads;
    for (unsigned i = 0; difference == 0 && i < parameters->len; i++)
        difference = scaling_parameter(one, parameters->pdata[i]) -
                     scaling_parameter(other, parameters->pdata[i]);
    return (difference > 0) - (difference < 0);
}

static const ScalingRun *base_of(const Scaling *scaling, const ScalingRun *run)
{
    const ScalingRun *first_alike = NULL;
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        const ScalingRun *other = run_at(scaling, i);
        if (!g_str_equal(label_of(other), label_of(run)))
            continue;
        first_alike = first_alike ?: other;
        if (other->repeats->threads != first_alike->repeats->threads)
            return first_alike;
    }
    return run_at(scaling, 0);
}

static void clear_run(gpointer data)
{
    ScalingRun *run = data;
    repeats_free(run->repeats);
    g_hash_table_unref(run->parameters);
}

Scaling *scaling_new(const GPtrArray *analyses)
{
    Scaling *scaling = g_new(Scaling, 1);
    *scaling = (Scaling){g_array_new(FALSE, FALSE, sizeof(ScalingRun)),
                         g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(scaling->runs, clear_run);
    for (unsigned i = 0; i < analyses->len; i++) {
        ScalingRun run = {.repeats = repeats_new(analyses->pdata[i]),
                          .parameters =
                              g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
        run.wall_ns = repeats_run_estimate(run.repeats, RUN_WALL).value;
        read_parameters(&run, scaling->parameters);
        g_array_append_val(scaling->runs, run);
    }
    keep_varying_parameters(scaling);
    g_array_sort_with_data(scaling->runs, smallest_first, scaling->parameters);
    bool threads_differ = run_at(scaling, 0)->repeats->threads !=
                          run_at(scaling, analyses->len - 1)->repeats->threads;
    bool sizes_differ = scaling->parameters->len > 0;
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        ScalingRun *run = run_at(scaling, i);
        const ScalingRun *base = base_of(scaling, run);
        run->speedup = fmax(base->wall_ns, 1) / fmax(run->wall_ns, 1);
        run->efficiency = run->speedup * base->repeats->threads / run->repeats->threads;
        if (sizes_differ &&
            (!threads_differ || (run != base && run->repeats->threads == base->repeats->threads &&
                                 !g_str_equal(label_of(run), label_of(base)))))
            run->efficiency = NAN;
    }
    return scaling;
}

void scaling_free(Scaling *scaling)
{
    g_array_unref(scaling->runs);
    g_ptr_array_unref(scaling->parameters);
    g_free(scaling);
}

GPtrArray *scaling_function_names(const Scaling *scaling)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        const GPtrArray *all = run_at(scaling, i)->repeats->all;
        for (unsigned j = 0; j < all->len; j++) {
            char *name = (char *)((const Namesakes *)all->pdata[j])->function->name;
            if (g_hash_table_add(known, name))
                g_ptr_array_add(names, name);
        }
    }
    return names;
}

// The slowest thread's part of the work of one repeat; `*variance` gains that of the time.
static double slowest_ns(const ScalingRun *run, const Namesakes *namesakes, double *variance)
{
    if (!namesakes)
        return 0;
    const Balance *balance = analysis_balance(run->repeats->analysis, LANES_THREADS);
    const Spread *spread = &balance->by_function[namesakes->function->index].self;
    double part = spread->sum_ns ? (double)spread->max_ns / (double)spread->sum_ns : 0;
    *variance += namesakes->work.self_variance * part;
    return (double)namesakes->work.self_ns * part;
}

GArray *scaling_stragglers(const Scaling *scaling, const ScalingRun **first,
                           const ScalingRun **last)
{
    GArray *stragglers = g_array_new(FALSE, FALSE, sizeof(Straggler));
    *last = run_at(scaling, scaling->runs->len - 1);
    *first = base_of(scaling, *last);
    const Repeats *few = (*first)->repeats, *many = (*last)->repeats;
    for (unsigned i = 0; few->threads < many->threads && i < many->all->len; i++) {
        const Namesakes *namesakes = many->all->pdata[i];
        double variance = 0;
        Straggler straggler = {.name = namesakes->function->name};
        straggler.first_ns = slowest_ns(*first, repeats_find(few, straggler.name), &variance);
        straggler.last_ns = slowest_ns(*last, namesakes, &variance);
        straggler.lost_ns = straggler.last_ns - straggler.first_ns * few->threads / many->threads;
        // Threads wait for the stragglers, which would otherwise be named twice.
        if (function_activity(namesakes->function) < ACTIVITY_WAIT &&
            straggler.lost_ns > fmax((*last)->wall_ns * LEAST_SHARE, sampling_scatter_ns(variance)))
            g_array_append_val(stragglers, straggler);
    }
    return stragglers;
}

static gint greatest_first(gconstpointer a, gconstpointer b)
{
    double one = ((const FunctionGrowth *)a)->predicted,
           other = ((const FunctionGrowth *)b)->predicted;
    return (one < other) - (one > other);
}

static double sum_of(const Repeats *repeats, Figure figure)
{
    double sum = 0;
    for (unsigned i = 0; i < repeats->all->len; i++)
        sum += namesakes_estimate(repeats, repeats->all->pdata[i], figure).value;
    return sum;
}

static bool differ_only_in(const Scaling *scaling, const char *parameter, const ScalingRun *one,
                           const ScalingRun *other)
{
    for (unsigned i = 0; i < scaling->parameters->len; i++) {
        const char *name = scaling->parameters->pdata[i];
        if (!g_str_equal(name, parameter) &&
            scaling_parameter(one, name) != scaling_parameter(other, name))
            return false;
    }
    return true;
}

// One formula cannot fit runs on one rank and on many. But in weak scaling, the sizes go together.
static GPtrArray *runs_to_fit(const Scaling *scaling, const char *parameter)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    g_autoptr(GHashTable) sizes = g_hash_table_new(g_double_hash, g_double_equal);
    for (unsigned i = 0; i < scaling->runs->len; i++) {
        ScalingRun *run = run_at(scaling, i);
        g_ptr_array_add(all, run);
        if (differ_only_in(scaling, parameter, run, run_at(scaling, scaling->runs->len - 1))) {
            g_ptr_array_add(alike, run);
            g_hash_table_add(sizes, g_hash_table_lookup(run->parameters, parameter));
        }
    }
    return g_ptr_array_ref(g_hash_table_size(sizes) >= GROWTH_FEWEST_SIZES ? alike : all);
}

// MPI's start and its launcher make many quick calls for I/O, which say nothing of the program.
static bool has_telling_count(const Repeats *repeats, const Namesakes *namesakes)
{
    return namesakes->function->module || namesakes->function->kind == KIND_MPI ||
           (double)namesakes->work.self_ns > (double)repeats->analysis->work->ns * LEAST_SHARE;
}

GArray *scaling_growths(const Scaling *scaling, const char *parameter, Figure figure, double size)
{
    g_autoptr(GPtrArray) chosen = runs_to_fit(scaling, parameter);
    const ScalingRun *const *runs = (const ScalingRun *const *)chosen->pdata;
    unsigned count = chosen->len, largest = 0;
    bool per_lane = g_str_equal(parameter, "ranks") || g_str_equal(parameter, "threads");
    g_autofree double *sizes = g_new(double, count), *sums = g_new(double, count),
                      *values = g_new(double, count);
    g_autofree double *errors = g_new(double, count);
    for (unsigned i = 0; i < count; i++) {
        sizes[i] = scaling_parameter(runs[i], parameter);
        sums[i] = sum_of(runs[i]->repeats, figure);
        largest = sizes[i] >= sizes[largest] ? i : largest;
    }
    GArray *growths = g_array_new(FALSE, FALSE, sizeof(FunctionGrowth));
    g_autoptr(GPtrArray) names = scaling_function_names(scaling);
    for (unsigned n = 0; n < names->len; n++) {
        bool matters = false;
        for (unsigned i = 0; i < count; i++) {
            const Repeats *repeats = runs[i]->repeats;
            const Namesakes *namesakes = repeats_find(repeats, names->pdata[n]);
            Estimate estimate = namesakes_estimate(repeats, namesakes, figure);
            double value = estimate.value, variance = estimate.variance;
            if (figure == FIGURE_SELF)
                variance = fmax(variance, (namesakes ? namesakes->work.self_variance : 0) /
                                              pow(repeats->count, 2)) +
                           pow(value * TIME_DRIFT, 2) + (value ? 0 : pow(SAMPLING_PERIOD_NS, 2));
            errors[i] = sqrt(variance) / (per_lane ? sizes[i] : 1);
            matters |= value > sums[i] * LEAST_SHARE &&
                       (figure == FIGURE_SELF || has_telling_count(repeats, namesakes));
            values[i] = per_lane ? value / sizes[i] : value;
        }
        if (!matters)
            continue;
        FunctionGrowth fit = {names->pdata[n], growth_fit(sizes, values, errors, count),
                              values[largest], 0};
        fit.predicted = growth_at(&fit.growth, size);
        g_array_append_val(growths, fit);
    }
    g_array_sort(growths, greatest_first);
    return growths;
}
