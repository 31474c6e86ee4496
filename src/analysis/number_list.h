// Naming many ranks or processes in a few words: "rank 3", "ranks 0, 5-9 and 12 more".
#pragma once

#include <glib.h>
#include <stdint.h>

enum { NUMBER_LIST_RANGES = 12 };

// Starts zeroed.
typedef struct {
    uint64_t count; // of numbers, shown or not
    unsigned used;
    struct {
        uint32_t first, last;
    } shown[NUMBER_LIST_RANGES];
} NumberList;

// Adds the numbers from `first` to `last`. Rising order gives the shortest text.
void number_list_add(NumberList *list, uint32_t first, uint32_t last);

// The noun and the numbers. The caller frees the text.
char *number_list_text(const NumberList *list, const char *singular, const char *plural);
