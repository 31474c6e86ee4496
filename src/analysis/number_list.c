#include "analysis/number_list.h"

#include <inttypes.h>

void number_list_add(NumberList *list, uint32_t first, uint32_t last)
{
    uint32_t *latest = list->used ? &list->shown[list->used - 1].last : NULL;
    if (latest && *latest == first && first == last)
        return;
    list->count += last - first + UINT64_C(1);
    if (latest && *latest + 1 == first) {
        *latest = last;
    } else if (list->used < NUMBER_LIST_RANGES) {
        list->shown[list->used].first = first;
        list->shown[list->used++].last = last;
    }
}

char *number_list_text(const NumberList *list, const char *singular, const char *plural)
{
    GString *text = g_string_new(list->count == 1 ? singular : plural);
    uint64_t unnamed = list->count;
    for (unsigned i = 0; i < list->used; i++) {
        uint32_t first = list->shown[i].first, last = list->shown[i].last;
        g_string_append_printf(text, "%s %u", i ? "," : "", first);
        if (last > first)
            g_string_append_printf(text, "-%u", last);
        unnamed -= last - first + UINT64_C(1);
    }
    if (unnamed)
        g_string_append_printf(text, " and %" PRIu64 " more", unnamed);
    return g_string_free(text, FALSE);
}
