#include "profile/run_details.h"

#include "profile/file.h"
#include "profile/origin.h"
#include "profile/record.h"
#include "profile/runs.h"

enum { MOST_FILES = 512 };

// Hosts' clocks differ, so a repeat's wall time is the longest span on any one host. Returns by how
// much it has grown.
static uint64_t add_to_repeat(GHashTable *spans, GHashTable *walls, uint32_t repeat,
                              const StoredFile *file)
{
    g_autofree char *key = g_strdup_printf("%u %s", repeat, file->host);
    Span *span = g_hash_table_lookup(spans, key);
    if (!span)
        g_hash_table_insert(spans, g_steal_pointer(&key), span = g_new0(Span, 1));
    span_add(span, &file->process);
    uint64_t before_ns = GPOINTER_TO_SIZE(g_hash_table_lookup(walls, GUINT_TO_POINTER(repeat)));
    uint64_t wall_ns = MAX(before_ns, span_ns(*span));
    g_hash_table_insert(walls, GUINT_TO_POINTER(repeat), GSIZE_TO_POINTER(wall_ns));
    return wall_ns - before_ns;
}

RunDetails run_read_details(const char *dir)
{
    g_autoptr(GPtrArray) paths = runs_files(dir, NULL);
    g_autoptr(GHashTable) spans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) walls = g_hash_table_new(NULL, NULL);
    RunDetails details = {.is_whole = paths && paths->len <= MOST_FILES};
    for (unsigned i = 0; paths && i < MIN(paths->len, MOST_FILES); i++) {
        g_autoptr(StoredFile) file = profile_file_open(paths->pdata[i], NULL);
        if (!file)
            continue;
        ProfileOrigin origin = {0};
        profile_file_record(file, CHUNK_ORIGIN, &origin, sizeof origin);
        details.wall_ns += add_to_repeat(spans, walls, origin.repeat, file);
        for (unsigned j = 0; j < file->threads->len; j++)
            details.threads += MAX(g_array_index(file->threads, FileThread, j).header.threads, 1);
        if (paths->len > 1 && origin_ended_in_pipeline(&origin, &file->process))
            continue;
        if (file->process.ending == ENDING_SIGNAL ||
            (file->process.ending == ENDING_PARTIAL && details.worst.ending != ENDING_SIGNAL))
            details.worst = file->process;
    }
    details.repeats = g_hash_table_size(walls);
    details.wall_ns /= MAX(details.repeats, 1);
    details.threads /= MAX(details.repeats, 1);
    g_autoptr(RunRecord) record = run_record_read(dir);
    details.status = record ? run_record_status(record) : 0;
    // The files that were read may be of the first moments only.
    if (!details.is_whole && record && record->repeats->len) {
        details.repeats = record->repeats->len;
        details.wall_ns = 0;
        for (unsigned i = 0; i < details.repeats; i++)
            details.wall_ns += g_array_index(record->repeats, Repeat, i).wall_ns / details.repeats;
    }
    return details;
}
