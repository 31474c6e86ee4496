#include "loops/graph/unit.h"

#include "common/error.h"
#include "loops/graph/notes.h"
#include "loops/outline/source_file.h"

#include <string.h>

#define MAGIC "PWGRAPHS"
#define STATEMENT_TYPE "(uuuuuuuuuu)"
#define SOURCES_TYPE "a(aysa" STATEMENT_TYPE ")"
#define UNIT_TYPE "(uayay" SOURCES_TYPE ")"

enum { FORMAT_VERSION = 1 };

typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t size;
} UnitHeader;

static void pack_source(GVariantBuilder *sources, GHashTable *seen, const char *path,
                        Language language)
{
    g_autoptr(GBytes) text = g_hash_table_add(seen, (char *)path) ? source_read(path, NULL) : NULL;
    if (!text)
        return;
    g_autofree char *checksum = source_checksum(text);
    g_autoptr(GArray) outline =
        outline_source(g_bytes_get_data(text, NULL), g_bytes_get_size(text), language);
    g_variant_builder_add(sources, "(^ays@a" STATEMENT_TYPE ")", path, checksum,
                          g_variant_new_fixed_array(G_VARIANT_TYPE(STATEMENT_TYPE), outline->data,
                                                    outline->len, sizeof(Statement)));
}

static GVariant *pack_sources(const GPtrArray *graphs, Language language)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GVariantBuilder sources = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(SOURCES_TYPE));
    for (guint i = 0; i < graphs->len; i++) {
        const Graph *graph = graphs->pdata[i];
        pack_source(&sources, seen, graph->start.file, language);
        FOR_EACH_BLOCK (block, graph)
            FOR_EACH_PLACE (place, block)
                pack_source(&sources, seen, place->file, language);
    }
    return g_variant_builder_end(&sources);
}

GBytes *unit_pack(GBytes *notes, uint32_t flags, Language language, GError **error)
{
    g_autofree char *folder = g_get_current_dir();
    g_autoptr(GPtrArray) graphs =
        notes_read(g_bytes_get_data(notes, NULL), g_bytes_get_size(notes), folder, error);
    if (!graphs || !graphs->len)
        return NULL;
    g_autoptr(GVariant) unit = g_variant_ref_sink(g_variant_new(
        "(u^ay@ay@" SOURCES_TYPE ")", flags | (language == LANGUAGE_C ? 0 : UNIT_FORTRAN), folder,
        g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, notes, TRUE),
        pack_sources(graphs, language)));
    UnitHeader header = {.version = FORMAT_VERSION, .size = g_variant_get_size(unit)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)&header, sizeof header);
    return g_byte_array_free_to_bytes(
        g_byte_array_append(bytes, g_variant_get_data(unit), header.size));
}

static void source_free(void *data)
{
    UnitSource *source = data;
    g_free(source->checksum);
    g_array_unref(source->outline);
    g_free(source);
}

void unit_free(TranslationUnit *unit)
{
    g_ptr_array_unref(unit->graphs);
    g_hash_table_unref(unit->sources);
    g_free(unit);
}

static GHashTable *unpack_sources(GVariantIter *packed)
{
    GHashTable *sources = g_hash_table_new_full(NULL, NULL, NULL, source_free);
    const char *path, *checksum;
    GVariant *outline;
    while (
        g_variant_iter_next(packed, "(^&ay&s@a" STATEMENT_TYPE ")", &path, &checksum, &outline)) {
        size_t count;
        const void *statements = g_variant_get_fixed_array(outline, &count, sizeof(Statement));
        UnitSource *source = g_new(UnitSource, 1);
        *source = (UnitSource){
            g_intern_string(path), g_strdup(checksum),
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Statement)), statements, count)};
        g_hash_table_insert(sources, (char *)source->path, source);
        g_variant_unref(outline);
    }
    return sources;
}

static GVariant *take_variant(const char *section, size_t size, size_t *offset, GError **error)
{
    UnitHeader header = {0};
    memcpy(&header, section + *offset, MIN(sizeof header, size - *offset));
    bool ours = memcmp(header.magic, MAGIC, sizeof header.magic) == 0;
    if (ours && header.version > FORMAT_VERSION) {
        error_set(error, "its graphs have an unknown format (version %u); use a later profwrap",
                  header.version);
        return NULL;
    }
    if (!ours || sizeof header + header.size > size - *offset) {
        error_set(error, "its section " UNIT_SECTION " is damaged");
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_bytes_new(section + *offset + sizeof header, header.size);
    for (*offset += sizeof header + header.size; *offset < size && !section[*offset];)
        ++*offset;
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(UNIT_TYPE), bytes, FALSE));
}

TranslationUnit *unit_unpack(const char *section, size_t size, size_t *offset, GError **error)
{
    g_autoptr(GVariant) packed = take_variant(section, size, offset, error);
    if (!packed)
        return NULL;
    uint32_t flags;
    const char *folder;
    g_autoptr(GVariant) notes = NULL;
    g_autoptr(GVariantIter) sources = NULL;
    g_variant_get(packed, "(u^&ay@ay" SOURCES_TYPE ")", &flags, &folder, &notes, &sources);
    g_autoptr(GPtrArray) graphs = notes_read(g_variant_get_data(notes), g_variant_get_size(notes),
                                             g_path_is_absolute(folder) ? folder : "/", error);
    if (!graphs)
        return NULL;
    TranslationUnit *unit = g_new(TranslationUnit, 1);
    *unit = (TranslationUnit){flags, g_steal_pointer(&graphs), unpack_sources(sources)};
    return unit;
}

const GArray *unit_outline(const TranslationUnit *unit, const char *file)
{
    const UnitSource *source = g_hash_table_lookup(unit->sources, file);
    return source ? source->outline : NULL;
}
