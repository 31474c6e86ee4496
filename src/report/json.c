#include "report/json.h"

#include "analysis/usage.h"

#include <jansson.h>

// Rises only if a key is removed or changes its meaning.
enum { JSON_SHAPE_VERSION = 1 };

// ASCII only, so that no name can steer a terminal.
enum { DUMP_FLAGS = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15) };

// Bytes that are not UTF-8 become \xNN.
static json_t *json_from_bytes(const char *bytes)
{
    if (!bytes)
        return json_null();
    const char *end;
    if (g_utf8_validate(bytes, -1, &end))
        return json_string_nocheck(bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    do {
        g_string_append_len(text, bytes, end - bytes);
        g_string_append_printf(text, "\\x%02x", (unsigned char)*end);
        bytes = end + 1;
    } while (!g_utf8_validate(bytes, -1, &end));
    return json_string_nocheck(g_string_append(text, bytes)->str);
}

static json_t *json_from_ns(double ns)
{
    return json_real(ns / 1e9);
}

static json_t *json_from_cell(const Column *column, Cell cell)
{
    if (cell.missing)
        return json_null();
    if (column_is_text(column))
        return json_from_bytes(cell.text);
    if (column->type == COLUMN_SECONDS)
        return json_from_ns((double)cell.number);
    if (column->type == COLUMN_SECONDS_CHANGE)
        return json_from_ns(cell.real);
    if (column_is_real(column))
        return json_real(cell.real);
    if (column->type == COLUMN_FLAG)
        return json_boolean(cell.number);
    return cell.number > INT64_MAX ? json_real((double)cell.number)
                                   : json_integer((json_int_t)cell.number);
}

static json_t *json_from_row(const Table *table, const Row *row)
{
    json_t *object = json_object();
    for (unsigned i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        Cell cell = table_cell(table, row, i);
        json_object_set_new(object, column->name, json_from_cell(column, cell));
    }
    return object;
}

static json_t *json_from_metric(MetricValue value, ColumnType type)
{
    return json_from_cell(&(Column){.type = type}, cell_metric(value));
}

static json_t *json_from_run(const Analysis *analysis)
{
    const Work *work = analysis->work;
    const Profile *profile = work->profile;
    Usage usage = usage_of(profile);
    const TimeSplit *time = &profile->time;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"path", json_from_bytes(analysis->is_packed ? analysis->name : profile->run_dir)},
        {"program", json_from_bytes(profile->program)},
        {"start_unix_seconds", json_from_ns((double)profile->start_unix_ns)},
        {"wall_seconds", json_from_ns((double)profile->wall_ns)},
        {"job_ranks", json_integer(profile->job_ranks)},
        {"ranks", json_integer(profile->ranks)},
        {"processes", json_integer(profile->processes->len)},
        {"threads", json_integer(profile_thread_count(profile))},
        {"light", json_boolean(profile->flags & PROCESS_LIGHT)},
        {"during_build", json_boolean(profile->flags & PROCESS_DURING_BUILD)},
        {"complete", json_boolean(!profile->incomplete)},
        {"compute_seconds", json_from_ns((double)(time->program_ns + time->kernel_ns))},
        {"mpi_seconds", json_from_ns((double)time->mpi_ns)},
        {"io_seconds", json_from_ns((double)time->io_ns)},
        {"wait_seconds", json_from_ns((double)time->wait_ns)},
        {"outside_seconds", json_from_ns((double)time->idle_ns)},
        {"overhead_seconds", json_from_ns((double)time->overhead_ns)},
        {"label", json_from_bytes(profile->label)},
        {"repeats", json_integer(MAX(profile->repeats, 1))},
        {"from_seconds", json_from_ns((double)profile->period.from_ns)},
        {"to_seconds", json_from_ns((double)profile->period.to_ns)},
        {"kernel_seconds", json_from_ns((double)time->kernel_ns)},
        {"preempted_seconds", json_from_ns((double)time->preempted_ns)},
        {"work_seconds", json_from_ns((double)work->ns)},
        {"idle_seconds", json_from_ns((double)work->idle_ns)},
        {"mpi_setup_seconds", json_from_ns((double)work->mpi_setup_ns)},
        {"user_seconds", json_from_metric(usage.user_ns, COLUMN_SECONDS)},
        {"system_seconds", json_from_metric(usage.system_ns, COLUMN_SECONDS)},
        {"page_faults", json_from_metric(usage.page_faults, COLUMN_COUNT)},
        {"peak_resident_bytes", json_from_metric(usage.peak_resident_bytes, COLUMN_BYTES)},
    };
    json_t *run = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set_new(run, members[i].key, members[i].value);
    return run;
}

// Takes over the value.
static void write_value(const char *before, json_t *value, FILE *out)
{
    fputs(before, out);
    json_dumpf(value, out, DUMP_FLAGS);
    json_decref(value);
}

static json_t *json_from_notices(const Report *report)
{
    json_t *notices = json_array();
    g_autoptr(GPtrArray) of_runs = report_notices(report);
    for (unsigned i = 0; i < of_runs->len; i++)
        json_array_append_new(notices, json_from_bytes(((const Notice *)of_runs->pdata[i])->text));
    for (unsigned i = 0; i < report->tables->len; i++) {
        const GPtrArray *notes = ((const Table *)report->tables->pdata[i])->notes;
        for (unsigned j = 0; j < notes->len; j++)
            json_array_append_new(notices, json_from_bytes(notes->pdata[j]));
    }
    return notices;
}

// A row at a time, each on its own line: a large table never stands in memory twice.
bool json_write(Report *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    write_value("{\n\"version\": ", json_integer(JSON_SHAPE_VERSION), out);
    write_value(",\n\"view\": ", json_string(report->view), out);
    write_value(",\n\"run\": ", report->profile ? json_from_run(report->analysis) : json_null(),
                out);
    write_value(",\n\"notices\": ", json_from_notices(report), out);
    fputs(",\n\"tables\": {", out);
    for (unsigned i = 0; i < report->tables->len; i++) {
        const Table *table = report->tables->pdata[i];
        write_value(i ? ",\n" : "\n", json_string(table->name), out);
        fputs(": [", out);
        for (unsigned j = 0; j < table->rows->len; j++)
            write_value(j ? ",\n" : "\n", json_from_row(table, table->rows->pdata[j]), out);
        fputs("\n]", out);
    }
    fputs("\n}\n}\n", out);
    return true;
}
