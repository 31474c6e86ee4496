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
    GStrv files; // those of them that take the block: all, unless make regenerates the others
} Origin;

Origin *origin_find(const char *makefile, GError **error);

// Such as "GNU Automake".
const char *origin_name(const Origin *origin);

// Whether an edit of this file must leave its time alone. Along a chain, new times would start a
// generator that may be missing, or hide that it is due.
bool origin_keeps_time(const Origin *origin, const char *path);

void origin_free(Origin *origin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origin, origin_free)
