// The runtime's slices of time and its steps of loops, on simulated runs.
#include "runtime/sources/timeline/loop_sites.h"
#include "runtime/sources/timeline/slices.h"

#include <glib.h>
#include <math.h>

#define MS UINT64_C(1000000)

enum { HOT_STACKS = 4, RARE_STACKS = 5000 };

typedef struct {
    double slice_ns, until_ns;
    size_t parts;
    double all_ns, rare_ns, early_rare_ns;
} Tally;

static void count_part(ProfileSlicePart part, void *data)
{
    Tally *tally = data;
    double ns = tally->slice_ns * part.units / SLICE_UNITS;
    tally->parts++;
    tally->all_ns += ns;
    if (part.index < HOT_STACKS)
        return;
    tally->rare_ns += ns;
    tally->early_rare_ns += ns * CLAMP(tally->until_ns / tally->slice_ns - part.slice, 0, 1);
}

// A sample each millisecond. In the first third of the run, `rare` of them fall on many stacks.
static Tally simulate(uint64_t length_ms, double rare)
{
    g_autofree Slices *slices = g_new0(Slices, 1);
    uint64_t random = 1;
    for (uint64_t ms = 1; ms <= length_ms; ms++) {
        random = random * 2862933555777941757 + 3037000493;
        bool is_rare = (double)(random >> 48) < (ms <= length_ms / 3 ? rare : 0.01) * 65536;
        uint32_t stack =
            is_rare ? HOT_STACKS + (random >> 20) % RARE_STACKS : (random >> 30) % HOT_STACKS;
        slices_add(slices, (SliceEntry){stack, 0, MS}, ms * MS);
    }
    Tally tally = {.slice_ns = (double)slices_length_ns(slices),
                   .until_ns = (double)(length_ms * MS) / 3};
    slices_visit(slices, count_part, &tally);
    return tally;
}

static void test_ten_hours_store_at_most_twice_a_minute(void)
{
    Tally minute = simulate(60 * 1000, 0.01), hours = simulate(10 * 3600 * 1000, 0.01);
    g_assert_cmpuint(hours.parts, <=, 2 * minute.parts);
    g_assert_cmpfloat_with_epsilon(hours.all_ns / 3600e9, 10, 0.001);
    g_assert_cmpfloat(hours.slice_ns, <, 0.01 * 10 * 3600e9);
}

static void test_rare_stacks_keep_their_time_and_place(void)
{
    Tally tally = simulate(60 * 1000, 0.9);
    // Of a minute: 90% of 20 s, and 1% of 40 s.
    g_assert_cmpfloat_with_epsilon(tally.early_rare_ns / 1e9, 18, 0.3);
    g_assert_cmpfloat_with_epsilon(tally.rare_ns / 1e9, 18.4, 0.3);
}

static void keep_part(ProfileSlicePart part, void *parts)
{
    g_array_append_val((GArray *)parts, part);
}

static void test_a_long_wait_fills_the_slices_that_it_spans(void)
{
    g_autofree Slices *slices = g_new0(Slices, 1);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(ProfileSlicePart));
    uint64_t first_ns = slices_length_ns(slices);
    slices_add(slices, (SliceEntry){7, SLICE_WAITING, 590 * first_ns}, 600 * first_ns);
    slices_visit(slices, keep_part, parts);
    g_assert_cmpuint(slices_length_ns(slices), ==, 4 * first_ns);
    g_assert_cmpuint(parts->len, ==, 148);
    for (unsigned i = 0; i < parts->len; i++) {
        ProfileSlicePart part = g_array_index(parts, ProfileSlicePart, i);
        g_assert_cmpuint(part.slice, ==, 2 + i);
        g_assert_cmpuint(part.units, ==, i ? SLICE_UNITS : SLICE_UNITS / 2);
    }
}

static void keep_step(ProfileLoopStep step, void *steps)
{
    g_array_append_val((GArray *)steps, step);
}

static void test_steps_are_an_even_sample_with_the_slowest(void)
{
    g_autofree LoopSites *sites = g_new0(LoopSites, 1);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(ProfileLoopStep));
    // Short loops fill all places before the main one, whose step N takes 1000 + N, has begun.
    for (uint32_t site = 1; site <= LOOP_SITES; site++)
        g_assert_true(loop_sites_begin(sites, site, (StepTime){0, 5}, (StepTime){10, 5}));
    g_assert_false(loop_sites_begin(sites, 98, (StepTime){20, 1}, (StepTime){22, 1}));
    g_assert_true(loop_sites_begin(sites, 99, (StepTime){100, 9}, (StepTime){1100, 9}));
    uint64_t start = 1100;
    for (uint64_t step = 1; step < 3000; step++) {
        start += step == 777 ? 50000 : 1000 + step;
        g_assert_true(loop_sites_continue(sites, 99, (StepTime){start, 9}, 1000));
    }
    loop_sites_visit(sites, keep_step, steps);
    g_assert_cmpuint(steps->len, ==, 47 + 2);
    for (unsigned i = 0, sampled = 0; i < steps->len; i++) {
        ProfileLoopStep step = g_array_index(steps, ProfileLoopStep, i);
        bool in_sample = step.flags == STEP_IN_SAMPLE, last = step.flags == STEP_LAST;
        g_assert_cmpuint(step.site, ==, 99);
        g_assert_cmpuint(step.number, ==, in_sample ? 64 * sampled++ : last ? 3000 : 777);
        g_assert_cmpuint(step.duration_ns, ==, in_sample ? 1000 + step.number : last ? 9 : 50000);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timeline/bounded", test_ten_hours_store_at_most_twice_a_minute);
    g_test_add_func("/timeline/rare", test_rare_stacks_keep_their_time_and_place);
    g_test_add_func("/timeline/wait", test_a_long_wait_fills_the_slices_that_it_spans);
    g_test_add_func("/timeline/steps", test_steps_are_an_even_sample_with_the_slowest);
    return g_test_run();
}
