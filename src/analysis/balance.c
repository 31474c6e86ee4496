#include "analysis/balance.h"

#include <math.h>

enum { HOTTEST_FUNCTIONS = 24 };
// A time below 1/500 of the work, or of a lane's, is negligible.
enum { NEGLIGIBLE_PARTS = 500 };

typedef struct {
    uint64_t self_ns;
    uint64_t total_ns;
    bool met;
} LaneTime;

// Sums the threads of one lane at a time.
typedef struct {
    Balance *balance;
    LaneTime *by_function;
    GPtrArray *met; // Imbalance * of the functions in the present lane
} LaneTally;

typedef struct {
    const Profile *profile;
    LaneTally tallies[LANE_KINDS];
} Tallies;

int process_rank(const Profile *profile, const Process *process)
{
    return profile->job_ranks ? process->header.rank : 0;
}

uint64_t spread_mean_ns(const Spread *spread)
{
    return spread->count ? spread->sum_ns / spread->count : 0;
}

static void spread_add(Spread *spread, uint64_t ns, uint32_t lane)
{
    if (ns == 0)
        return;
    if (spread->count == 0 || ns < spread->min_ns)
        spread->min_ns = ns;
    if (ns > spread->max_ns) {
        spread->max_ns = ns;
        spread->slowest = lane;
    }
    spread->sum_ns += ns;
    spread->count++;
}

static void spread_add_zeros(Spread *spread, uint32_t lanes)
{
    if (spread->count < lanes)
        spread->min_ns = 0;
    spread->count = lanes;
}

static void end_lane(LaneTally *tally)
{
    uint32_t lane = tally->balance->lanes->len - 1;
    for (unsigned i = 0; i < tally->met->len; i++) {
        Imbalance *imbalance = tally->met->pdata[i];
        LaneTime *time = &tally->by_function[imbalance->function->index];
        spread_add(&imbalance->self, time->self_ns, lane);
        spread_add(&imbalance->total, time->total_ns, lane);
        if (imbalance->ns_by_lane)
            imbalance->ns_by_lane[lane] = time->self_ns;
        *time = (LaneTime){0};
    }
    g_ptr_array_set_size(tally->met, 0);
}

static void add_to_lane(LaneTally *tally, const ThreadCosts *costs, bool starts_lane)
{
    if (starts_lane) {
        end_lane(tally);
        g_ptr_array_add(tally->balance->lanes, (void *)costs->thread);
    }
    for (size_t i = 0; i < costs->function_count; i++) {
        const FunctionCost *own = &costs->functions[i];
        LaneTime *time = &tally->by_function[own->function->index];
        if (!time->met)
            g_ptr_array_add(tally->met, &tally->balance->by_function[own->function->index]);
        time->met = true;
        time->self_ns += own->cost.self_ns;
        time->total_ns += own->function->kind == KIND_ROOT ? own->cost.self_ns : own->cost.total_ns;
    }
}

static void add_thread(const ThreadCosts *costs, void *data)
{
    Tallies *all = data;
    add_to_lane(&all->tallies[LANES_THREADS], costs, true);
    const GPtrArray *ranks = all->tallies[LANES_RANKS].balance->lanes;
    const Thread *latest = ranks->len ? ranks->pdata[ranks->len - 1] : NULL;
    int rank = process_rank(all->profile, costs->thread->process);
    if (rank >= 0)
        add_to_lane(&all->tallies[LANES_RANKS], costs,
                    !latest || rank != process_rank(all->profile, latest->process));
}

static void judge(Imbalance *imbalance, uint64_t negligible_ns)
{
    const Spread *self = &imbalance->self;
    uint64_t excess_ns = self->max_ns - spread_mean_ns(self);
    if (excess_ns <= negligible_ns || !function_is_busy(imbalance->function))
        return;
    imbalance->excess_ns = excess_ns;
    // The greatest of n equal, noisy times lies about sqrt(2 ln n) deviations above their mean.
    double deviation = sqrt(imbalance->function->cost.self_variance / self->count);
    imbalance->is_rough = (double)excess_ns <= (1 + sqrt(2 * log(self->count))) * deviation;
}

static gint worst_first(gconstpointer a, gconstpointer b, gpointer work)
{
    const Imbalance *pair[] = {*(Imbalance *const *)a, *(Imbalance *const *)b};
    uint64_t keys[2][3];
    for (int i = 0; i < 2; i++) {
        bool has_work = work_of_function(work, pair[i]->function).self_ns > 0;
        keys[i][0] = pair[i]->is_rough ? 0 : pair[i]->excess_ns;
        keys[i][1] = pair[i]->excess_ns;
        keys[i][2] = has_work ? pair[i]->self.max_ns : 0;
    }
    for (int key = 0; key < 3; key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] > keys[1][key] ? -1 : 1;
    return 0;
}

static LaneTally start_tally(Balance *balance, const Work *work, const GPtrArray *ranking)
{
    const GPtrArray *functions = work->profile->functions;
    *balance = (Balance){g_ptr_array_new(), g_new0(Imbalance, functions->len), g_ptr_array_new(),
                         g_ptr_array_new()};
    for (unsigned i = 0; i < functions->len; i++) {
        balance->by_function[i].function = functions->pdata[i];
        g_ptr_array_add(balance->ranking, &balance->by_function[i]);
    }
    for (unsigned i = 0; i < MIN(ranking->len, HOTTEST_FUNCTIONS); i++) {
        const Function *function = ranking->pdata[i];
        if (work_of_function(work, function).self_ns <= work->ns / NEGLIGIBLE_PARTS)
            break;
        Imbalance *imbalance = &balance->by_function[function->index];
        imbalance->ns_by_lane = g_new0(uint64_t, work->profile->threads->len);
        g_ptr_array_add(balance->hottest, imbalance);
    }
    return (LaneTally){balance, g_new0(LaneTime, functions->len), g_ptr_array_new()};
}

static void end_tally(LaneTally *tally, const Work *work, LaneKind kind)
{
    Balance *balance = tally->balance;
    end_lane(tally);
    for (unsigned i = 0; i < balance->ranking->len; i++) {
        Imbalance *imbalance = &balance->by_function[i];
        if (kind == LANES_RANKS) {
            spread_add_zeros(&imbalance->self, work->profile->ranks);
            spread_add_zeros(&imbalance->total, work->profile->ranks);
        }
        judge(imbalance, work->ns / MAX(balance->lanes->len, 1) / NEGLIGIBLE_PARTS);
    }
    g_ptr_array_sort_with_data(balance->ranking, worst_first, (void *)work);
    for (unsigned i = 0; i < balance->ranking->len; i++)
        ((Imbalance *)balance->ranking->pdata[i])->place = i + 1;
    g_free(tally->by_function);
    g_ptr_array_unref(tally->met);
}

void balances_find(const Work *work, Balance balances[LANE_KINDS])
{
    g_autoptr(GPtrArray) ranking = work_ranking(work);
    Tallies all = {.profile = work->profile};
    for (LaneKind kind = 0; kind < LANE_KINDS; kind++)
        all.tallies[kind] = start_tally(&balances[kind], work, ranking);
    profile_visit_threads(work->profile, add_thread, &all);
    for (LaneKind kind = 0; kind < LANE_KINDS; kind++)
        end_tally(&all.tallies[kind], work, kind);
}

void balance_clear(Balance *balance)
{
    for (unsigned i = 0; i < balance->hottest->len; i++)
        g_free(((Imbalance *)balance->hottest->pdata[i])->ns_by_lane);
    g_ptr_array_unref(balance->lanes);
    g_ptr_array_unref(balance->ranking);
    g_ptr_array_unref(balance->hottest);
    g_free(balance->by_function);
}
