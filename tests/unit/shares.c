// The division of a thread's time, on exact inputs.
#include "profile/shares.h"

#include <math.h>

enum { OWNED, BLOCKED, PREEMPTED, SAMPLES, USER, SYSTEM, FAULTS, IN_CALL };

static const FileMetric declared[] = {
    {METRIC_OWNED, "ns", 0},     {METRIC_BLOCKED, "ns", 0}, {METRIC_PREEMPTED, "ns", 0},
    {METRIC_SAMPLES, "", 0},     {METRIC_USER, "ns", 0},    {METRIC_SYSTEM, "ns", 0},
    {METRIC_PAGE_FAULTS, "", 0}, {METRIC_IN_CALL, "ns", 0},
};

#define MS UINT64_C(1000000)

static struct {
    GArray *nodes, *stacks;
    FileThread thread;
    Shares result;
} given;

static void begin(void)
{
    shares_clear(&given.result);
    g_clear_pointer(&given.nodes, g_array_unref);
    g_clear_pointer(&given.stacks, g_array_unref);
    g_clear_pointer(&given.thread.values, g_array_unref);
    given.nodes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(ProfileNode)), 1);
    given.stacks = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(ProfileStack)), 1);
    given.thread = (FileThread){.values = g_array_new(FALSE, FALSE, sizeof(ProfileValue))};
}

static void set(ProfileValueScope scope, uint32_t index, uint16_t metric, uint64_t value)
{
    g_array_append_vals(given.thread.values, &(ProfileValue){metric, scope, index, value}, 1);
}

static uint32_t add_path(uint32_t parent, ProfileNodeKind kind, uint64_t owned_ns)
{
    uint32_t index = given.nodes->len;
    g_array_append_vals(given.nodes, &(ProfileNode){parent, index, .kind = kind}, 1);
    set(VALUE_OF_NODE, index, OWNED, owned_ns);
    return index;
}

static uint32_t add_site(uint32_t path, uint64_t calls, uint64_t timed_calls, uint64_t timed_ns)
{
    ProfileNode site = {g_array_index(given.nodes, ProfileNode, path).parent, path, .calls = calls,
                        .timed_calls = timed_calls, .timed_ns = timed_ns};
    return g_array_append_val(given.nodes, site)->len - 1;
}

// Each sample stands for a millisecond in the program.
static uint32_t add_frame(uint32_t parent, uint32_t node, uint32_t flags, uint64_t samples)
{
    uint32_t index = given.stacks->len;
    g_array_append_vals(given.stacks, &(ProfileStack){parent, node, .flags = flags}, 1);
    set(VALUE_OF_STACK, index, SAMPLES, samples);
    set(VALUE_OF_STACK, index, USER, samples * MS);
    return index;
}

static void divide(void)
{
    g_autoptr(GArray) metrics = g_array_new(FALSE, FALSE, sizeof(FileMetric));
    g_array_append_vals(metrics, declared, G_N_ELEMENTS(declared));
    given.thread.nodes = (const void *)given.nodes->data;
    given.thread.node_count = given.nodes->len;
    given.thread.stacks = (const void *)given.stacks->data;
    given.thread.stack_count = given.stacks->len;
    shares_clear(&given.result);
    given.result = shares_divide(&given.thread, metrics);
}

static Share share_of(bool of_stack, uint32_t index, ShareKind kind)
{
    Share sum = {0};
    for (unsigned i = 0; i < given.result.shares->len; i++) {
        const Share *share = &g_array_index(given.result.shares, Share, i);
        if (share->of_stack != of_stack || share->index != index || share->kind != kind)
            continue;
        sum.ns += share->ns;
        sum.cpu_ns += share->cpu_ns;
        sum.squares += share->squares;
    }
    return sum;
}

#define assert_stack(index, kind, ms) g_assert_cmpuint(share_of(true, index, kind).ns, ==, (ms)*MS)
#define assert_node(index, kind, ms) g_assert_cmpuint(share_of(false, index, kind).ns, ==, (ms)*MS)

static void test_samples_divide_the_owners_time(void)
{
    begin();
    uint32_t outer = add_path(0, NODE_FUNCTION, 100 * MS);
    uint32_t untimed = add_path(outer, NODE_FUNCTION, 0);
    uint32_t inner = add_path(untimed, NODE_FUNCTION, 7 * MS);
    uint32_t unsampled = add_path(outer, NODE_FUNCTION, 3 * MS);
    uint32_t top = add_frame(0, outer, STACK_TIMED, 10);
    uint32_t middle = add_frame(top, untimed, 0, 20);
    uint32_t library = add_frame(middle, PROFILE_NONE, 0, 15);
    uint32_t hook = add_frame(middle, PROFILE_NONE, STACK_PROFILER, 5);
    uint32_t bottom = add_frame(middle, inner, STACK_TIMED, 50);
    divide();
    assert_stack(top, SHARE_OWN, 20);
    assert_stack(middle, SHARE_OWN, 40);
    assert_stack(library, SHARE_OWN, 30);
    assert_stack(hook, SHARE_PROFILER, 10);
    assert_stack(bottom, SHARE_OWN, 7);
    assert_node(unsampled, SHARE_OWN, 3);
    assert_node(outer, SHARE_OWN, 0);
}

static void test_time_off_the_processor_is_apart(void)
{
    begin();
    uint32_t owner = add_path(0, NODE_FUNCTION, 100 * MS);
    uint32_t top = add_frame(0, owner, STACK_TIMED, 1);
    uint32_t barrier = add_frame(top, PROFILE_NONE, 0, 0);
    set(VALUE_OF_NODE, owner, BLOCKED, 10 * MS);
    set(VALUE_OF_NODE, owner, PREEMPTED, 20 * MS);
    set(VALUE_OF_STACK, barrier, BLOCKED, 30 * MS);
    divide();
    assert_stack(top, SHARE_OWN, 40);
    assert_stack(barrier, SHARE_BLOCKED, 30);
    assert_node(owner, SHARE_BLOCKED, 10);
    g_assert_cmpuint(share_of(true, barrier, SHARE_BLOCKED).cpu_ns, ==, 0);
    g_assert_cmpuint(given.result.preempted_ns, ==, 20 * MS);
}

static void test_short_stretches_go_where_samples_are_missing(void)
{
    begin();
    uint32_t busy = add_path(0, NODE_FUNCTION, 50 * MS);
    uint32_t dozing = add_path(0, NODE_FUNCTION, 50 * MS);
    uint32_t in_busy = add_frame(0, busy, STACK_TIMED, 50);
    uint32_t in_dozing = add_frame(0, dozing, STACK_TIMED, 10);
    set(VALUE_OF_NODE, dozing, BLOCKED, 5 * MS);
    set(VALUE_OF_THREAD, 0, BLOCKED, 40 * MS);
    set(VALUE_OF_THREAD, 0, PREEMPTED, 6 * MS);
    divide();
    assert_node(dozing, SHARE_BLOCKED, 40);
    assert_stack(in_busy, SHARE_OWN, 45);
    assert_stack(in_dozing, SHARE_OWN, 9);
    g_assert_cmpuint(given.result.preempted_ns, ==, 6 * MS);
}

static void test_page_faults_are_told_from_other_kernel_time(void)
{
    begin();
    uint32_t owner = add_path(0, NODE_FUNCTION, 100 * MS);
    uint32_t touching = add_frame(0, owner, STACK_TIMED, 20);
    uint32_t calling = add_frame(0, owner, STACK_TIMED, 10);
    set(VALUE_OF_STACK, touching, SYSTEM, 30 * MS);
    set(VALUE_OF_STACK, touching, FAULTS, 25000);
    set(VALUE_OF_STACK, calling, SYSTEM, 40 * MS);
    set(VALUE_OF_STACK, calling, FAULTS, 12);
    divide();
    assert_stack(touching, SHARE_OWN, 20);
    assert_stack(touching, SHARE_PAGE_FAULTS, 30);
    assert_stack(calling, SHARE_OWN, 10);
    assert_stack(calling, SHARE_KERNEL, 40);
}

static void test_kernel_time_goes_back_to_its_owner(void)
{
    begin();
    uint32_t unmapping = add_frame(0, add_path(0, NODE_FUNCTION, 300 * MS), STACK_TIMED, 50);
    uint32_t next = add_frame(0, add_path(0, NODE_FUNCTION, 400 * MS), STACK_TIMED, 400);
    set(VALUE_OF_STACK, unmapping, SYSTEM, 30 * MS);
    set(VALUE_OF_STACK, next, SYSTEM, 220 * MS);
    divide();
    assert_stack(unmapping, SHARE_OWN, 50);
    assert_stack(unmapping, SHARE_KERNEL, 250);
    assert_stack(next, SHARE_OWN, 400);
    assert_stack(next, SHARE_KERNEL, 0);
}

static void test_a_function_that_is_only_in_the_kernel_keeps_that_time(void)
{
    begin();
    uint32_t calling = add_path(0, NODE_FUNCTION, 200 * MS);
    uint32_t brief = add_path(0, NODE_FUNCTION, 3 * MS);
    uint32_t next = add_frame(0, add_path(0, NODE_FUNCTION, 100 * MS), STACK_TIMED, 100);
    uint32_t later = add_frame(0, add_path(0, NODE_FUNCTION, 300 * MS), STACK_TIMED, 300);
    set(VALUE_OF_STACK, next, SYSTEM, 200 * MS);
    set(VALUE_OF_STACK, later, SYSTEM, 1 * MS);
    given.thread.header.samples = 400;
    divide();
    assert_node(calling, SHARE_OWN, 200);
    set(VALUE_OF_THREAD, 0, SYSTEM, 204 * MS);
    divide();
    assert_node(calling, SHARE_KERNEL, 200);
    assert_node(brief, SHARE_OWN, 3);
    assert_stack(next, SHARE_OWN, 100);
    g_assert_cmpuint(share_of(true, later, SHARE_KERNEL).ns, <=, 1 * MS);
}

static void test_a_fast_sample_clock_takes_nothing_from_the_kernel(void)
{
    begin();
    uint32_t stack = add_frame(0, add_path(0, NODE_FUNCTION, 1000 * MS), STACK_TIMED, 1200);
    set(VALUE_OF_STACK, stack, SYSTEM, 100 * MS);
    divide();
    g_assert_cmpfloat_with_epsilon((double)share_of(true, stack, SHARE_KERNEL).ns, 100 * MS, 10);
}

static void test_a_wrapped_call_goes_to_its_sites_and_callers(void)
{
    begin();
    uint32_t read = add_path(0, NODE_IO, 102 * MS);
    uint32_t seen = add_site(read, 5, 5, 90 * MS), unseen = add_site(read, 900, 900, 10 * MS);
    uint32_t first = add_frame(add_frame(0, PROFILE_NONE, 0, 0), seen, STACK_TIMED, 1);
    uint32_t second = add_frame(add_frame(0, PROFILE_NONE, 0, 0), seen, STACK_TIMED, 0);
    uint32_t hook = add_frame(first, PROFILE_NONE, STACK_PROFILER, 2);
    set(VALUE_OF_NODE, read, BLOCKED, 40 * MS);
    set(VALUE_OF_NODE, read, PREEMPTED, 10 * MS);
    set(VALUE_OF_STACK, first, IN_CALL, 20 * MS);
    set(VALUE_OF_STACK, second, IN_CALL, 40 * MS);
    divide();
    assert_stack(hook, SHARE_PROFILER, 2);
    assert_stack(first, SHARE_OWN, 27);
    assert_stack(second, SHARE_OWN, 54);
    assert_node(unseen, SHARE_OWN, 9);
    g_assert_cmpuint(share_of(true, second, SHARE_OWN).cpu_ns, ==, 30 * MS);
    g_assert_cmpuint(given.result.preempted_ns, ==, 10 * MS);
}

static void test_a_call_that_has_not_ended_has_the_rest(void)
{
    begin();
    uint32_t sleep = add_path(0, NODE_WAIT, 1000 * MS);
    uint32_t ended = add_site(sleep, 3, 3, 6 * MS), going_on = add_site(sleep, 1, 0, 0);
    divide();
    assert_node(ended, SHARE_OWN, 6);
    assert_node(going_on, SHARE_OWN, 994);
}

static double error_ms(uint32_t part, uint32_t rest)
{
    Share one = share_of(true, part, SHARE_OWN), other = share_of(true, rest, SHARE_OWN);
    double variance = shares_variance((double)one.ns, one.squares, (double)(one.ns + other.ns),
                                      one.squares + other.squares);
    return sqrt(variance) / MS;
}

static void test_errors_are_binomial(void)
{
    begin();
    uint32_t owner = add_path(0, NODE_FUNCTION, 200 * MS);
    uint32_t parent = add_frame(0, owner, STACK_TIMED, 10);
    uint32_t child = add_frame(parent, PROFILE_NONE, 0, 90);
    divide();
    // 200 ms * sqrt(0.1 * 0.9 / 100)
    g_assert_cmpfloat_with_epsilon(error_ms(child, parent), 6, 1e-9);
    g_assert_cmpfloat_with_epsilon(error_ms(parent, child), 6, 1e-9);
    given.thread.header.flags = THREAD_TICK_CLOCK;
    divide();
    g_assert_cmpfloat_with_epsilon(error_ms(child, parent), 12, 1e-9);
}

// Returns all the time that is owned.
static uint64_t make_up_thread(GRand *random)
{
    uint64_t owned_ns = 0;
    for (int i = g_rand_int_range(random, 1, 20); i > 0; i--) {
        uint32_t parent = g_rand_int_range(random, 0, (int)given.nodes->len);
        uint64_t ns = g_rand_int_range(random, 0, 1000 * MS);
        uint32_t path = add_path(g_array_index(given.nodes, ProfileNode, parent).target,
                                 g_rand_int_range(random, NODE_FUNCTION, NODE_REGION + 2), ns);
        owned_ns += ns;
        for (int sites = g_rand_int_range(random, 0, 3); sites > 0; sites--)
            add_site(path, g_rand_int_range(random, 0, 3), g_rand_int_range(random, 0, 3),
                     g_rand_int_range(random, 0, 2) * ns / 3);
    }
    for (int i = g_rand_int_range(random, 0, 40); i > 0; i--)
        add_frame(g_rand_int_range(random, 0, (int)given.stacks->len),
                  g_rand_int_range(random, -1, (int)given.nodes->len),
                  g_rand_int_range(random, 0, 4), g_rand_int_range(random, 0, 3));
    for (int i = 0; i < 30; i++) {
        ProfileValueScope scope = g_rand_int_range(random, VALUE_OF_THREAD, VALUE_OF_STACK + 1);
        const GArray *all = scope == VALUE_OF_NODE ? given.nodes : given.stacks;
        set(scope, g_rand_int_range(random, 0, (int)all->len),
            g_rand_int_range(random, BLOCKED, IN_CALL + 1), g_rand_int_range(random, 0, 500 * MS));
    }
    return owned_ns;
}

static void test_no_time_is_lost_or_made(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        begin();
        uint64_t owned_ns = make_up_thread(random);
        given.thread.header.samples = round % 2;
        divide();
        uint64_t sum_ns = given.result.preempted_ns;
        for (unsigned i = 0; i < given.result.shares->len; i++) {
            const Share *share = &g_array_index(given.result.shares, Share, i);
            g_assert_cmpuint(share->cpu_ns, <=, share->ns);
            sum_ns += share->ns;
        }
        g_assert_cmpuint(sum_ns, ==, owned_ns);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/shares/owners", test_samples_divide_the_owners_time);
    g_test_add_func("/shares/off-the-processor", test_time_off_the_processor_is_apart);
    g_test_add_func("/shares/short-stretches", test_short_stretches_go_where_samples_are_missing);
    g_test_add_func("/shares/page-faults", test_page_faults_are_told_from_other_kernel_time);
    g_test_add_func("/shares/kernel", test_kernel_time_goes_back_to_its_owner);
    g_test_add_func("/shares/only-kernel",
                    test_a_function_that_is_only_in_the_kernel_keeps_that_time);
    g_test_add_func("/shares/fast-clock", test_a_fast_sample_clock_takes_nothing_from_the_kernel);
    g_test_add_func("/shares/wrapped", test_a_wrapped_call_goes_to_its_sites_and_callers);
    g_test_add_func("/shares/unfinished", test_a_call_that_has_not_ended_has_the_rest);
    g_test_add_func("/shares/errors", test_errors_are_binomial);
    g_test_add_func("/shares/sum", test_no_time_is_lost_or_made);
    return g_test_run();
}
