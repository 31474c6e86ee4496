// What an object file built with --loops or --counts carries in its section UNIT_SECTION. The
// linker joins these, and the runtime keeps the section with each run's symbols.
//
// A unit is "PWGRAPHS", a 32-bit version and a 32-bit size, then a GVariant of that size:
//
//     u                   UnitFlags
//     ay                  the compiler's folder
//     ay                  control-flow notes (notes.h)
//     a(aysa(uuuuuuuuuu)) each source's path, SHA-256 and outline
//
// Zeros may follow it. It holds no source text.
#pragma once

#include "loops/graph/graph.h"
#include "loops/outline/outline.h"

#define UNIT_SECTION ".profwrap.graphs"

typedef enum {
    UNIT_COUNTED = 1,
    UNIT_CLANG = 2,
    UNIT_FORTRAN = 4,
} UnitFlags;

typedef struct {
    const char *path; // interned
    char *checksum;
    GArray *outline;
} UnitSource;

typedef struct {
    uint32_t flags;
    GPtrArray *graphs;   // Graph *
    GHashTable *sources; // interned path -> UnitSource *, for those that could be read
} TranslationUnit;

// Reads the sources that the notes name, from the current folder. UNIT_FORTRAN follows from the
// language. Returns NULL with no error if the notes have no function.
GBytes *unit_pack(GBytes *notes, uint32_t flags, Language language, GError **error);

// Reads the unit at *offset of a section, and moves *offset to the next one or to `size`.
TranslationUnit *unit_unpack(const char *section, size_t size, size_t *offset, GError **error);
void unit_free(TranslationUnit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TranslationUnit, unit_free)

// The outline of a file of the unit, or NULL.
const GArray *unit_outline(const TranslationUnit *unit, const char *file);
