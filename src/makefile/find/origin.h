// Whether a Makefile is written by hand or generated, and so where an edit will last.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    ORIGIN_HAND,
    ORIGIN_TEMPLATE, // by configure, from Makefile.in
    ORIGIN_AUTOMAKE,
    ORIGIN_CMAKE,
    ORIGIN_OTHER_TOOL,
} OriginKind;

typedef struct {
    OriginKind kind;
    GStrv chain; // the Makefile's sources, each before what is made from it; then the Makefile
} Origin;

Origin *origin_find(const char *makefile, GError **error);

// Such as "GNU Automake".
const char *origin_name(const Origin *origin);

void origin_free(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_free)
