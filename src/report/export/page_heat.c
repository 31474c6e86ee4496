// Heat maps: the self time of the hottest functions on each rank or thread, here called a lane.
#include "report/export/page_parts.h"

enum { HEAT_COLUMNS = 128, WORST_IMBALANCES = 8 };

typedef struct {
    const Profile *profile;
    const Balance *balance;
    LaneKind kind;
    unsigned per_column;
} HeatMap;

static json_t *label_of(const HeatMap *map, unsigned lane)
{
    const Thread *thread = map->balance->lanes->pdata[lane];
    const ProfileProcess *process = &thread->process->header;
    if (map->kind == LANES_RANKS)
        return json_sprintf("%d", process->rank);
    if (map->profile->processes->len == 1)
        return json_sprintf("%u", thread->header.number);
    return json_sprintf("%u.%u", process->rank >= 0 ? (unsigned)process->rank : process->pid,
                        thread->header.number);
}

// A column that stands for several lanes shows the slowest, so that no straggler is hidden.
static json_t *row_data(const HeatMap *map, const Imbalance *imbalance)
{
    json_t *cells = json_array();
    unsigned count = imbalance->ns_by_lane ? map->balance->lanes->len : 0;
    for (unsigned first = 0; first < count; first += map->per_column) {
        uint64_t most_ns = 0;
        for (unsigned lane = first; lane < MIN(first + map->per_column, count); lane++)
            most_ns = MAX(most_ns, imbalance->ns_by_lane[lane]);
        json_array_append_new(cells, page_number(most_ns));
    }
    const Spread *self = &imbalance->self;
    return json_pack("{si so so so so sb so}", "func", imbalance->function->index, "cells", cells,
                     "mean", page_number(spread_mean_ns(self)), "max", page_number(self->max_ns),
                     "excess", page_number(imbalance->excess_ns), "rough", imbalance->is_rough,
                     "slowest", label_of(map, self->slowest));
}

static json_t *map_data(Analysis *analysis, LaneKind kind)
{
    const Balance *balance = analysis_balance(analysis, kind);
    unsigned count = balance->lanes->len;
    HeatMap map = {analysis->profile, balance, kind, (count + HEAT_COLUMNS - 1) / HEAT_COLUMNS};
    json_t *columns = json_array(), *rows = json_array(), *worst = json_array();
    for (unsigned i = 0; i < count; i += map.per_column)
        json_array_append_new(columns,
                              json_pack("[oo]", label_of(&map, i),
                                        label_of(&map, MIN(i + map.per_column, count) - 1)));
    for (unsigned i = 0; count && i < balance->hottest->len; i++)
        json_array_append_new(rows, row_data(&map, balance->hottest->pdata[i]));
    for (unsigned i = 0; i < MIN(balance->ranking->len, WORST_IMBALANCES); i++)
        if (((const Imbalance *)balance->ranking->pdata[i])->excess_ns)
            json_array_append_new(worst, row_data(&map, balance->ranking->pdata[i]));
    return json_pack("{ss si so so so}", "lane", kind == LANES_RANKS ? "rank" : "thread", "lanes",
                     count, "columns", columns, "rows", rows, "worst", worst);
}

json_t *page_heat_maps(Analysis *analysis)
{
    const Profile *profile = analysis->profile;
    json_t *maps = json_array();
    if (profile->ranks > 1)
        json_array_append_new(maps, map_data(analysis, LANES_RANKS));
    if (profile->threads->len > MAX(profile->ranks, 1))
        json_array_append_new(maps, map_data(analysis, LANES_THREADS));
    return maps;
}
