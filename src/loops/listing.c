#include "loops/listing.h"

#include "loops/source_text.h"

#include <string.h>

static int compare_numbers(unsigned left, unsigned right)
{
    return (left > right) - (left < right);
}

static int by_number(const void *a, const void *b)
{
    return compare_numbers(GPOINTER_TO_UINT(a), GPOINTER_TO_UINT(b));
}

static int by_first_line(const void *a, const void *b)
{
    const Routine *left = *(void *const *)a, *right = *(void *const *)b;
    return compare_numbers(left->first_line, right->first_line);
}

static int hottest_first(const void *a, const void *b)
{
    const Listing *left = a, *right = b;
    if (left->self_ns != right->self_ns)
        return left->self_ns < right->self_ns ? 1 : -1;
    if (left->statements != right->statements)
        return left->statements < right->statements ? 1 : -1;
    return strcmp(left->routine->file->path, right->routine->file->path)
               ?: by_first_line(&left->routine, &right->routine);
}

static void listing_clear(void *data)
{
    g_array_unref(((Listing *)data)->lines);
}

// Takes the listing's lines off the front of `numbers`. Returns whether any ran.
static bool take_lines(Listing *listing, const GList **numbers)
{
    bool ran = false;
    for (; *numbers && GPOINTER_TO_UINT((*numbers)->data) <= listing->last_line;
         *numbers = (*numbers)->next) {
        unsigned number = GPOINTER_TO_UINT((*numbers)->data);
        const SourceLine *line = source_file_line(listing->routine->file, number);
        if (number < listing->routine->first_line)
            continue;
        g_array_append_val(listing->lines, number);
        listing->self_ns += line->self_ns;
        listing->statements += line->counts.count;
        ran |= line->counts.count || line->time.ns;
    }
    return ran;
}

static void add_file(GArray *listings, const SourceFile *file)
{
    g_autoptr(GList) numbers = g_list_sort(g_hash_table_get_keys(file->lines), by_number);
    const GList *rest = numbers;
    GPtrArray *routines = file->routines;
    g_ptr_array_sort(routines, by_first_line);
    for (guint i = 0; i < routines->len;) {
        Listing listing = {.routine = routines->pdata[i],
                           .lines = g_array_new(FALSE, FALSE, sizeof(unsigned))};
        do {
            listing.last_line = MAX(listing.last_line, ((Routine *)routines->pdata[i])->last_line);
        } while (++i < routines->len &&
                 ((Routine *)routines->pdata[i])->first_line <= listing.last_line);
        if (take_lines(&listing, &rest))
            g_array_append_val(listings, listing);
        else
            listing_clear(&listing);
    }
}

GArray *annotation_listings(const Annotation *annotation)
{
    GArray *listings = g_array_new(FALSE, FALSE, sizeof(Listing));
    g_array_set_clear_func(listings, listing_clear);
    g_autoptr(GList) files = g_hash_table_get_values(annotation->files);
    for (const GList *item = files; item; item = item->next)
        add_file(listings, item->data);
    g_array_sort(listings, hottest_first);
    return listings;
}

unsigned *listing_depths(const Listing *listing, const GPtrArray *text, unsigned last)
{
    const Routine *routine = listing->routine;
    unsigned first = routine->first_line;
    unsigned *depths = g_new0(unsigned, last - first + 1);
    for (unsigned number = first; number <= last; number++) {
        const SourceLine *line = source_file_line(routine->file, number);
        for (const SourceLoop *loop = line ? line->opens : NULL; loop; loop = loop->next_on_line) {
            unsigned end = CLAMP(loop->last_line, number, last);
            const char *closing = text->pdata[end - 1];
            if (!loop->is_goto && (closing[strspn(closing, " ")] == '}' ||
                                   source_text_is_structure(closing, routine->is_fortran)))
                end--;
            for (unsigned inner = number + !loop->is_goto; inner <= end; inner++)
                depths[inner - first]++;
        }
    }
    return depths;
}
