// Heat maps: the self time of the hottest functions on each rank or thread, here called a lane.
#include "report/export/page_data.h"

enum { HEAT_FUNCTIONS = 24, HEAT_COLUMNS = 128 };
// In a function with under 1/500 of the time, differences are mostly noise.
enum { SMALLEST_SHARE = 500 };

typedef struct {
    GPtrArray *hottest;             // Function *
    unsigned *row_of;               // by function: 1 + its position in `hottest`, or 0
    uint64_t (*ns)[HEAT_FUNCTIONS]; // by thread and row
} Heat;

static GPtrArray *find_hottest(const Profile *profile)
{
    GPtrArray *hottest = g_ptr_array_new();
    for (unsigned i = 0; i < profile->functions->len; i++) {
        Function *function = profile->functions->pdata[i];
        if (function->cost.self_ns > profile->root->cost.total_ns / SMALLEST_SHARE)
            g_ptr_array_add(hottest, function);
    }
    FUNCTIONS_SORT(hottest, self_ns);
    g_ptr_array_set_size(hottest, MIN(hottest->len, HEAT_FUNCTIONS));
    return hottest;
}

static void add_thread(const ThreadCosts *costs, void *data)
{
    const Heat *heat = data;
    for (size_t i = 0; i < costs->function_count; i++) {
        unsigned row = heat->row_of[costs->functions[i].function->index];
        if (row > 0)
            heat->ns[costs->thread->index][row - 1] += costs->functions[i].cost.self_ns;
    }
}

// The threads from `first` up to the next lane's `first`.
typedef struct {
    unsigned first;
    char label[40];
} Lane;

// Ends with a lane that only marks where the last real one stops.
static GArray *find_lanes(const Profile *profile, bool by_rank)
{
    GArray *lanes = g_array_new(FALSE, FALSE, sizeof(Lane));
    const Process *previous = NULL;
    for (unsigned i = 0; i < profile->threads->len; i++) {
        const Thread *thread = profile->threads->pdata[i];
        const ProfileProcess *process = &thread->process->header;
        Lane lane = {.first = i};
        if (by_rank)
            snprintf(lane.label, sizeof lane.label, "%d", process->rank);
        else if (profile->processes->len == 1)
            snprintf(lane.label, sizeof lane.label, "%u", thread->header.number);
        else
            snprintf(lane.label, sizeof lane.label, "%u.%u",
                     process->rank >= 0 ? (unsigned)process->rank : process->pid,
                     thread->header.number);
        if (!by_rank || !previous || previous->header.rank != process->rank)
            g_array_append_val(lanes, lane);
        previous = thread->process;
    }
    Lane end = {.first = profile->threads->len};
    return g_array_append_val(lanes, end);
}

// A column that stands for several lanes shows the slowest, so that no straggler is hidden.
static json_t *row_data(const Heat *heat, unsigned row, const Lane *lanes, unsigned count,
                        unsigned per_column, bool by_rank)
{
    json_t *cells = json_array();
    uint64_t cell = 0, sum = 0, most = 0;
    unsigned slowest = 0, busy = 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t ns = 0;
        for (unsigned thread = lanes[i].first; thread < lanes[i + 1].first; thread++)
            ns += heat->ns[thread][row];
        sum += ns;
        busy += ns > 0;
        slowest = ns > most ? i : slowest;
        most = MAX(most, ns);
        cell = MAX(cell, ns);
        if ((i + 1) % per_column == 0 || i + 1 == count) {
            json_array_append_new(cells, page_number(cell));
            cell = 0;
        }
    }
    const Function *function = heat->hottest->pdata[row];
    // Threads often have different jobs, whereas a rank that skips a function waits for the rest.
    uint64_t mean = sum / MAX(by_rank ? count : busy, 1);
    return json_pack("{si so so so ss}", "func", function->index, "cells", cells, "mean",
                     page_number(mean), "max", page_number(most), "slowest", lanes[slowest].label);
}

static json_t *map_data(const Profile *profile, const Heat *heat, bool by_rank)
{
    g_autoptr(GArray) array = find_lanes(profile, by_rank);
    const Lane *lanes = (Lane *)array->data;
    unsigned count = array->len - 1, per_column = (count + HEAT_COLUMNS - 1) / HEAT_COLUMNS;

    json_t *columns = json_array(), *rows = json_array();
    for (unsigned i = 0; i < count; i += per_column)
        json_array_append_new(columns, json_pack("[ss]", lanes[i].label,
                                                 lanes[MIN(i + per_column, count) - 1].label));
    for (unsigned row = 0; row < heat->hottest->len; row++)
        json_array_append_new(rows, row_data(heat, row, lanes, count, per_column, by_rank));
    return json_pack("{ss si so so}", "lane", by_rank ? "rank" : "thread", "lanes", count,
                     "columns", columns, "rows", rows);
}

json_t *page_heat_maps(Profile *profile)
{
    json_t *maps = json_array();
    if (profile->threads->len < 2)
        return maps;

    g_autoptr(GPtrArray) hottest = find_hottest(profile);
    g_autofree unsigned *row_of = g_new0(unsigned, profile->functions->len);
    for (unsigned row = 0; row < hottest->len; row++)
        row_of[((Function *)hottest->pdata[row])->index] = row + 1;
    Heat heat = {hottest, row_of, g_malloc0_n(profile->threads->len, sizeof *heat.ns)};
    profile_visit_threads(profile, add_thread, &heat);

    if (profile->ranks > 1)
        json_array_append_new(maps, map_data(profile, &heat, true));
    if (profile->threads->len > profile->ranks)
        json_array_append_new(maps, map_data(profile, &heat, false));
    g_free(heat.ns);
    return maps;
}
