// The arithmetic of the analysis, on exact inputs.
#include "analysis/estimate.h"
#include "analysis/growth.h"
#include "analysis/idle.h"

#include <glib.h>
#include <math.h>

static const double sizes[] = {16, 32, 64, 128, 256};
enum { SIZES = G_N_ELEMENTS(sizes) };

static Growth fit(double constant, double power, int logs, const double *noise)
{
    double values[SIZES], errors[SIZES];
    for (int i = 0; i < SIZES; i++) {
        values[i] = constant + 1e6 * pow(sizes[i], power) * pow(log2(sizes[i]), logs);
        errors[i] = noise ? values[i] * 0.04 : 0;
        values[i] *= noise ? noise[i] : 1;
    }
    return growth_fit(sizes, values, errors, SIZES);
}

static void test_exact_growth(void)
{
    static const struct {
        double power;
        int logs;
        const char *text;
    } cases[] = {{0, 0, "constant"}, {0, 1, "log n"},   {1, 0, "n"},
                 {1, 1, "n log n"},  {1.5, 0, "n^1.5"}, {2, 0, "n^2"},
                 {3, 0, "n^3"},      {-1, 0, "1/n"},    {1, 2, "n log^2 n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Growth growth = fit(5e5, cases[i].power, cases[i].logs, NULL);
        g_autofree char *text = growth_text(&growth, "n");
        g_assert_cmpstr(text, ==, cases[i].text);
        double expected = 5e5 + 1e6 * pow(1024, cases[i].power) * pow(10, cases[i].logs);
        g_assert_cmpfloat_with_epsilon(growth_at(&growth, 1024) / expected, 1, 1e-9);
        g_assert_cmpfloat_with_epsilon(growth.error_percent, 0, 1e-6);
        g_assert_cmpfloat_with_epsilon(growth.r_squared, 1, 1e-9);
    }
}

static void test_noise_adds_no_term(void)
{
    static const double noise[SIZES] = {1.04, 0.97, 1.02, 0.96, 1.03};
    for (int power = 0; power <= 3; power++) {
        Growth growth = fit(0, power, 0, noise);
        g_assert_cmpfloat(growth.power, ==, power);
        g_assert_cmpint(growth.logs, ==, 0);
        g_assert_cmpfloat(growth.error_percent, >, 1);
    }
}

static void test_one_slow_repeat_is_capped(void)
{
    Estimate estimate = estimate_of((double[]){10, 12, 90, 10, 11}, 5);
    g_assert_cmpfloat_with_epsilon(estimate.value, 11, 1e-12);
    g_assert_cmpfloat_with_epsilon(estimate.variance, 0.2, 1e-12);
    g_assert_false(estimate.is_constant);
    g_assert_cmpfloat(estimate_of((double[]){10, 90}, 2).value, ==, 50);
    g_assert_true(estimate_of((double[]){7, 7, 7}, 3).is_constant);
    // Student's t for 8 degrees of freedom is 2.896.
    g_assert_cmpfloat_with_epsilon(estimate_margin(&estimate, &estimate) / sqrt(0.4), 2.896, 0.1);
    Estimate single = estimate_of((double[]){3}, 1);
    g_assert_cmpfloat(estimate_margin(&single, &single), ==, 0);
}

static void test_idle_waits(void)
{
    ThreadWaits server[] = {
        {.all_ns = 1000, .waited_ns = {[WAIT_REQUEST] = 990}, .takes_requests = true},
        {.all_ns = 1000, .waited_ns = {[WAIT_THREAD] = 900}},
        {.all_ns = 1000, .waited_ns = {[WAIT_TIMER] = 999}},
    };
    g_assert_cmpuint(idle_find(server, 3, 1000, 0), ==, 10 + 100 + 1);

    // A server's housekeeper sleeps between its rounds, but a worker's sleep is part of a request.
    server[1] = (ThreadWaits){1000, .waited_ns = {[WAIT_THREAD] = 200, [WAIT_TIMER] = 700}};
    server[2] = (ThreadWaits){1000, .waited_ns = {[WAIT_TIMER] = 700}};
    g_assert_cmpuint(idle_find(server, 3, 1000, 0), ==, 10 + 800 + 300);

    // The worker sleeps, and that is why the whole program takes so long.
    ThreadWaits sleeper[] = {
        {.all_ns = 1000, .waited_ns = {[WAIT_THREAD] = 1000}, .takes_requests = true},
        {.all_ns = 1000, .waited_ns = {[WAIT_TIMER] = 950}},
    };
    g_assert_cmpuint(idle_find(sleeper, 2, 1000, 0), ==, 1000);
    g_assert_cmpuint(sleeper[0].idle_ns[WAIT_THREAD], ==, 1000);
    g_assert_cmpuint(sleeper[1].idle_ns[WAIT_TIMER], ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/analysis/exact-growth", test_exact_growth);
    g_test_add_func("/analysis/noise-adds-no-term", test_noise_adds_no_term);
    g_test_add_func("/analysis/one-slow-repeat-is-capped", test_one_slow_repeat_is_capped);
    g_test_add_func("/analysis/idle-waits", test_idle_waits);
    return g_test_run();
}
