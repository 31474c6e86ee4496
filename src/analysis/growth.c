#include "analysis/growth.h"

#include <glib.h>
#include <math.h>

// The usual shapes come first, and a later group must have this share of their error at most.
static const double CLEARLY_BETTER = 0.5;
// Errors below this are rounding.
static const double EXACT = 1e-9;

static const struct {
    int group;
    double power;
    int logs;
} shapes[] = {
    {0, 0, 0},       {1, 1, 0},        {1, 2, 0},   {1, 3, 0},   {1, -1, 0},      {2, 0, 1},
    {2, 1, 1},       {2, 2, 1},        {2, 0.5, 0}, {2, 1.5, 0}, {2, 4, 0},       {2, -0.5, 0},
    {3, 0, 2},       {3, 1, 2},        {3, 3, 1},   {3, 2.5, 0}, {3, 1 / 3.0, 0}, {3, 2 / 3.0, 0},
    {3, 4 / 3.0, 0}, {3, -2 / 3.0, 0}, {3, 5, 0},
};

static double term(const Growth *growth, double size)
{
    return pow(size, growth->power) * pow(log2(size), growth->logs);
}

double growth_at(const Growth *growth, double size)
{
    return fmax(0, growth->constant + growth->factor * term(growth, size));
}

typedef struct {
    const double *sizes, *values;
    unsigned count;
    double floor; // values below this are mostly noise
} Points;

static double scale_of(const Points *points, unsigned i)
{
    return fmax(points->values[i], points->floor);
}

// Least squares of the relative errors, over all points but `left_out`.
static void solve(Growth *growth, const Points *points, unsigned left_out)
{
    double weights = 0, mean_term = 0, mean_value = 0, covariance = 0, variance = 0;
    for (unsigned i = 0; i < points->count; i++) {
        double weight = i == left_out ? 0 : pow(scale_of(points, i), -2);
        weights += weight;
        mean_term += weight * term(growth, points->sizes[i]);
        mean_value += weight * points->values[i];
    }
    mean_term /= weights;
    mean_value /= weights;
    for (unsigned i = 0; i < points->count; i++) {
        double weight = i == left_out ? 0 : pow(scale_of(points, i), -2);
        double deviation = term(growth, points->sizes[i]) - mean_term;
        covariance += weight * deviation * (points->values[i] - mean_value);
        variance += weight * deviation * deviation;
    }
    bool varies = (growth->power != 0 || growth->logs) && variance > 0;
    // A negative factor would predict nonsense beyond the measured sizes.
    growth->factor = varies ? fmax(0, covariance / variance) : 0;
    growth->constant = mean_value - growth->factor * mean_term;
}

static Growth try_shape(const Points *points, double power, int logs)
{
    Growth growth = {.power = power, .logs = logs};
    for (unsigned i = 0; i < points->count; i++) {
        solve(&growth, points, i);
        double miss = growth_at(&growth, points->sizes[i]) - points->values[i];
        growth.error_percent += 100 * fabs(miss) / scale_of(points, i) / points->count;
    }
    solve(&growth, points, points->count);
    return growth;
}

static double r_squared(const Growth *growth, const Points *points)
{
    double mean = 0, residual = 0, total = 0;
    for (unsigned i = 0; i < points->count; i++)
        mean += points->values[i] / points->count;
    for (unsigned i = 0; i < points->count; i++) {
        residual += pow(growth_at(growth, points->sizes[i]) - points->values[i], 2);
        total += pow(points->values[i] - mean, 2);
    }
    return total > mean * mean * EXACT ? fmax(0, 1 - residual / total) : 1;
}

Growth growth_fit(const double *sizes, const double *values, unsigned count)
{
    Points points = {sizes, values, count, 1};
    for (unsigned i = 0; i < count; i++)
        points.floor = fmax(points.floor, values[i] / 50);
    Growth best = try_shape(&points, 0, 0);
    int best_group = 0;
    for (size_t i = 1; i < G_N_ELEMENTS(shapes); i++) {
        Growth growth = try_shape(&points, shapes[i].power, shapes[i].logs);
        double to_beat = best.error_percent * (shapes[i].group == best_group ? 1 : CLEARLY_BETTER);
        if (growth.factor > 0 && growth.error_percent + EXACT < to_beat) {
            best = growth;
            best_group = shapes[i].group;
        }
    }
    best.r_squared = r_squared(&best, &points);
    return best;
}

char *growth_text(const Growth *growth, const char *parameter)
{
    if (growth->factor == 0)
        return g_strdup("constant");
    GString *text = g_string_new(growth->power < 0 ? "1/" : "");
    if (growth->power != 0)
        g_string_append(text, parameter);
    if (growth->power != 0 && fabs(growth->power) != 1)
        g_string_append_printf(text, "^%.3g", fabs(growth->power));
    if (growth->logs)
        g_string_append_printf(text, " log%s %s", growth->logs == 2 ? "^2" : "", parameter);
    return g_strchug(g_string_free(text, FALSE));
}
