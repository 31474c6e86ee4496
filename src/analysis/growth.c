#include "analysis/growth.h"

#include <glib.h>
#include <math.h>

// A shape whose squared misses, in standard errors, are at most this for each point that its two
// numbers leave free, explains the measurements.
enum { EXPLAINED = 3 };
// Errors below this share of a value are rounding.
static const double EXACT = 1e-6;

// The simplest first.
static const struct {
    double power;
    int logs;
} shapes[] = {
    {0, 0}, {-1, 0},  {1, 0},       {2, 0},       {3, 0},       {0, 1},        {1, 1},
    {2, 1}, {0.5, 0}, {1.5, 0},     {4, 0},       {-0.5, 0},    {0, 2},        {1, 2},
    {3, 1}, {2.5, 0}, {1 / 3.0, 0}, {2 / 3.0, 0}, {4 / 3.0, 0}, {-2 / 3.0, 0}, {5, 0},
};

// If none does, a later shape must have at most this share of the misses of an earlier one.
static const double CLEARLY_BETTER = 0.5;

static double term(const Growth *growth, double size)
{
    return pow(size, growth->power) * pow(log2(size), growth->logs);
}

double growth_at(const Growth *growth, double size)
{
    return fmax(0, growth->constant + growth->factor * term(growth, size));
}

typedef struct {
    const double *sizes, *values, *errors;
    unsigned count;
} Points;

static double error_of(const Points *points, unsigned i)
{
    return fmax(points->errors[i], fmax(points->values[i], 1) * EXACT);
}

// Weighted least squares, over all points but `left_out`.
static void solve(Growth *growth, const Points *points, unsigned left_out)
{
    double weights = 0, mean_term = 0, mean_value = 0, covariance = 0, variance = 0;
    for (unsigned i = 0; i < points->count; i++) {
        double weight = i == left_out ? 0 : pow(error_of(points, i), -2);
        weights += weight;
        mean_term += weight * term(growth, points->sizes[i]);
        mean_value += weight * points->values[i];
    }
    mean_term /= weights;
    mean_value /= weights;
    for (unsigned i = 0; i < points->count; i++) {
        double weight = i == left_out ? 0 : pow(error_of(points, i), -2);
        double deviation = term(growth, points->sizes[i]) - mean_term;
        covariance += weight * deviation * (points->values[i] - mean_value);
        variance += weight * deviation * deviation;
    }
    bool varies = (growth->power != 0 || growth->logs) && variance > 0;
    // A negative factor would predict nonsense beyond the measured sizes.
    growth->factor = varies ? fmax(0, covariance / variance) : 0;
    growth->constant = mean_value - growth->factor * mean_term;
}

static double chi_squared(const Growth *growth, const Points *points)
{
    double sum = 0;
    for (unsigned i = 0; i < points->count; i++)
        sum +=
            pow((growth_at(growth, points->sizes[i]) - points->values[i]) / error_of(points, i), 2);
    return sum;
}

static double prediction_error_percent(Growth growth, const Points *points)
{
    double sum = 0;
    for (unsigned i = 0; i < points->count; i++) {
        solve(&growth, points, i);
        double predicted = growth_at(&growth, points->sizes[i]), measured = points->values[i];
        sum += fabs(predicted - measured) / fmax((predicted + measured) / 2, error_of(points, i));
    }
    return 100 * sum / points->count;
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
    return total > pow(mean * EXACT, 2) ? fmax(0, 1 - residual / total) : 1;
}

Growth growth_fit(const double *sizes, const double *values, const double *errors, unsigned count)
{
    Points points = {sizes, values, errors, count};
    Growth best = {0};
    double best_misses = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes) && best_misses > EXPLAINED * (count - 2); i++) {
        Growth growth = {.power = shapes[i].power, .logs = shapes[i].logs};
        solve(&growth, &points, count);
        double misses = chi_squared(&growth, &points);
        if (misses < best_misses * CLEARLY_BETTER || misses <= EXPLAINED * (count - 2)) {
            best = growth;
            best_misses = misses;
        }
    }
    best.error_percent = prediction_error_percent(best, &points);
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
