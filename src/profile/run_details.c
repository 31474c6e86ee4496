#include "profile/run_details.h"

#include "format/run_format.h"
#include "profile/file.h"
#include "profile/record.h"
#include "profile/runs.h"

enum { MOST_FILES = 512 };

RunDetails run_read_details(const char *dir)
{
    g_autoptr(GPtrArray) paths = runs_files(dir, NULL);
    g_autoptr(GHashTable) spans = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    RunDetails details = {.is_whole = paths && paths->len <= MOST_FILES};
    for (unsigned i = 0; paths && i < MIN(paths->len, MOST_FILES); i++) {
        g_autoptr(StoredFile) file = profile_file_open(paths->pdata[i], NULL);
        if (!file)
            continue;
        ProfileOrigin origin = {0};
        profile_file_record(file, CHUNK_ORIGIN, &origin, sizeof origin);
        Span *span = g_hash_table_lookup(spans, GUINT_TO_POINTER(origin.repeat));
        if (!span)
            g_hash_table_insert(spans, GUINT_TO_POINTER(origin.repeat), span = g_new0(Span, 1));
        details.wall_ns -= span_ns(*span);
        span_add(span, &file->process);
        details.wall_ns += span_ns(*span);
        for (unsigned j = 0; j < file->threads->len; j++)
            details.threads += MAX(g_array_index(file->threads, FileThread, j).header.threads, 1);
        if (file->process.ending == ENDING_SIGNAL ||
            (file->process.ending == ENDING_PARTIAL && details.worst.ending != ENDING_SIGNAL))
            details.worst = file->process;
    }
    details.repeats = g_hash_table_size(spans);
    details.wall_ns /= MAX(details.repeats, 1);
    details.threads /= MAX(details.repeats, 1);
    g_autoptr(RunRecord) record = run_record_read(dir);
    details.status = record ? run_record_status(record) : 0;
    return details;
}
