// Who sends how much to whom.
#include "profile/messages.h"
#include "report/views.h"

// A job may have ranks * ranks pairs.
enum { PAIRS_KEPT = 300000, TEXT_PAIRS = 10 };

static const Column columns[] = {
    {"from", "from", COLUMN_ID},
    {"to", "to", COLUMN_ID},
    {"messages", "messages", COLUMN_COUNT},
    {"bytes", "bytes", COLUMN_BYTES},
};

typedef struct {
    GArray *kept; // of ProfileMessages
    bool some_dropped;
} Pairs;

static gint by_ranks(gconstpointer a, gconstpointer b)
{
    const ProfileMessages *one = a, *other = b;
    if (one->from != other->from)
        return one->from < other->from ? -1 : 1;
    return (one->to > other->to) - (one->to < other->to);
}

static gint largest_first(gconstpointer a, gconstpointer b)
{
    const ProfileMessages *one = a, *other = b;
    return (one->bytes < other->bytes) - (one->bytes > other->bytes);
}

// Sums the entries of each pair, and keeps the largest.
static void condense(Pairs *pairs)
{
    g_array_sort(pairs->kept, by_ranks);
    ProfileMessages *all = (ProfileMessages *)pairs->kept->data;
    unsigned distinct = 0;
    for (unsigned i = 0; i < pairs->kept->len; i++) {
        if (distinct && by_ranks(&all[distinct - 1], &all[i]) == 0) {
            all[distinct - 1].messages += all[i].messages;
            all[distinct - 1].bytes += all[i].bytes;
        } else {
            all[distinct++] = all[i];
        }
    }
    g_array_set_size(pairs->kept, distinct);
    if (distinct > PAIRS_KEPT) {
        g_array_sort(pairs->kept, largest_first);
        g_array_set_size(pairs->kept, PAIRS_KEPT);
        pairs->some_dropped = true;
    }
}

static void add_pair(const ProfileMessages *messages, void *data)
{
    Pairs *pairs = data;
    if (pairs->some_dropped &&
        messages->bytes <= g_array_index(pairs->kept, ProfileMessages, PAIRS_KEPT - 1).bytes)
        return;
    g_array_append_vals(pairs->kept, messages, 1);
    if (pairs->kept->len == 2 * PAIRS_KEPT)
        condense(pairs);
}

void report_add_messages(Report *report)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(ProfileMessages));
    Pairs pairs = {.kept = kept};
    profile_visit_messages(report->profile, add_pair, &pairs);
    condense(&pairs);

    Table *table = report_add_table(report, "messages", columns, G_N_ELEMENTS(columns));
    table->title = "Who sends how much to whom (without collectives):";
    table->sort = "bytes";
    table->text_limit = TEXT_PAIRS;
    table->empty = "No rank sent a message to another, collectives aside.";
    for (unsigned i = 0; i < kept->len; i++) {
        const ProfileMessages *pair = &g_array_index(kept, ProfileMessages, i);
        TABLE_ADD_ROW(table, NULL, cell_number(pair->from), cell_number(pair->to),
                      cell_number(pair->messages), cell_number(pair->bytes));
    }
    if (pairs.some_dropped)
        table_note(table, "Only the %d largest pairs are kept; --rank gives all of one rank's.",
                   PAIRS_KEPT);
}
