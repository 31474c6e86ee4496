// The plain values in the page's data.
#pragma once

#include "profile/names.h"
#include "report/text.h"

#include <jansson.h>
#include <stdint.h>

// A string of users' bytes, made printable; empty for NULL.
static inline json_t *page_text(const char *bytes)
{
    g_autofree char *printable = text_printable(bytes ?: "");
    return json_string(printable);
}

// A function's name without template arguments and parameters; empty if it has none.
static inline json_t *page_short_name(const char *name)
{
    g_autofree char *bare = function_name_bare(name);
    return page_text(strcmp(bare, name) == 0 ? NULL : bare);
}

static inline json_t *page_number(uint64_t number)
{
    return json_integer((json_int_t)number);
}

// A number of bytes as it is printed.
static inline json_t *page_bytes(uint64_t bytes)
{
    g_autofree char *text = text_bytes(bytes);
    return json_string(text);
}
