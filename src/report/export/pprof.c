// pprof's format: the protocol buffer perftools.profiles.Profile, compressed with gzip. Each call
// path is a sample, and each function has one location.
#include "common/error.h"
#include "report/export/export.h"
#include "report/text.h"

#include <unistd.h>
#include <zlib.h>

// The field numbers in pprof's profile.proto.
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING = 6,
    PROFILE_TIME = 9,
    PROFILE_DURATION = 10,
    PROFILE_DEFAULT_TYPE = 14
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATION = 1, SAMPLE_VALUE = 2 };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4, FUNCTION_LINE = 5 };

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

typedef struct {
    gzFile out;
    GHashTable *strings; // text -> 1 + its index
} Writer;

static void put_varint(GString *message, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(message, (char)(number | 0x80));
    g_string_append_c(message, (char)number);
}

static GString *put_number(GString *message, unsigned field, uint64_t number)
{
    put_varint(message, field << 3 | WIRE_NUMBER);
    put_varint(message, number);
    return message;
}

// Frees `inner`.
static GString *put_message(GString *message, unsigned field, GString *inner)
{
    put_varint(message, field << 3 | WIRE_BYTES);
    put_varint(message, inner->len);
    g_string_append_len(message, inner->str, (gssize)inner->len);
    g_string_free(inner, TRUE);
    return message;
}

// A profile's fields may come in any order, so each is written when it is made. Frees `fields`.
static void write_fields(const Writer *writer, GString *fields)
{
    gzfwrite(fields->str, 1, fields->len, writer->out);
    g_string_free(fields, TRUE);
}

static void write_message(const Writer *writer, unsigned field, GString *message)
{
    write_fields(writer, put_message(g_string_new(NULL), field, message));
}

static uint64_t string_index(const Writer *writer, const char *bytes)
{
    unsigned known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->strings, bytes));
    if (!known) {
        known = g_hash_table_size(writer->strings) + 1;
        g_hash_table_insert(writer->strings, (char *)bytes, GUINT_TO_POINTER(known));
        g_autofree char *printable = text_printable(bytes);
        write_message(writer, PROFILE_STRING, g_string_new(printable));
    }
    return known - 1;
}

static void write_type(const Writer *writer, const char *name, const char *unit)
{
    GString *type = put_number(g_string_new(NULL), TYPE_NAME, string_index(writer, name));
    const char *known_unit = g_str_equal(unit, "ns") ? "nanoseconds" : *unit ? unit : "count";
    write_message(writer, PROFILE_SAMPLE_TYPE,
                  put_number(type, TYPE_UNIT, string_index(writer, known_unit)));
}

static void write_function(const Writer *writer, const Function *function)
{
    FunctionSource source = function_source(function);
    uint64_t id = function->index + 1;
    GString *entry = put_number(g_string_new(NULL), FUNCTION_ID, id);
    put_number(entry, FUNCTION_NAME, string_index(writer, function->name));
    put_number(entry, FUNCTION_FILE, string_index(writer, source.file ?: function->library ?: ""));
    write_message(writer, PROFILE_FUNCTION, put_number(entry, FUNCTION_LINE, source.line));

    GString *line =
        put_number(put_number(g_string_new(NULL), LINE_FUNCTION, id), LINE_NUMBER, source.line);
    GString *location =
        put_number(put_number(g_string_new(NULL), LOCATION_ID, id), LOCATION_MAPPING, 1);
    write_message(writer, PROFILE_LOCATION, put_message(location, LOCATION_LINE, line));
}

static void write_sample(const Writer *writer, const Work *work, const CallPath *path,
                         const GPtrArray *metrics)
{
    GString *stack = g_string_new(NULL), *values = g_string_new(NULL);
    put_varint(stack, path->function->index + 1);
    for (const CallPath *caller = path->parent; caller && caller->parent; caller = caller->parent)
        put_varint(stack, caller->function->index + 1);
    put_varint(values, work_of_path(work, path).self_ns);
    put_varint(values, path->cost.self_ns);
    put_varint(values, path->cost.self_cpu_ns);
    put_varint(values, path->cost.calls);
    for (unsigned i = 0; i < metrics->len; i++)
        put_varint(values, metric_value(metrics->pdata[i], OF_PATH, path->index).value);
    write_message(
        writer, PROFILE_SAMPLE,
        put_message(put_message(g_string_new(NULL), SAMPLE_LOCATION, stack), SAMPLE_VALUE, values));
}

static void write_profile(const Writer *writer, const Work *work)
{
    const Profile *profile = work->profile;
    string_index(writer, "");
    write_type(writer, "work", "ns");
    write_type(writer, "wall", "ns");
    write_type(writer, "cpu", "ns");
    write_type(writer, "calls", "");
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    for (unsigned i = 0; i < profile->metrics->len; i++) {
        Metric *metric = profile->metrics->pdata[i];
        // pprof can only add values up.
        if (metric->of_paths && !metric->is_maximum) {
            write_type(writer, metric->name, metric->unit);
            g_ptr_array_add(metrics, metric);
        }
    }
    GString *facts =
        put_number(g_string_new(NULL), PROFILE_DEFAULT_TYPE, string_index(writer, "work"));
    put_number(facts, PROFILE_TIME, profile->start_unix_ns);
    write_fields(writer, put_number(facts, PROFILE_DURATION, profile->wall_ns));

    GString *mapping = put_number(g_string_new(NULL), MAPPING_ID, 1);
    put_number(mapping, MAPPING_FILE, string_index(writer, profile->program));
    write_message(writer, PROFILE_MAPPING, put_number(mapping, MAPPING_HAS_FUNCTIONS, true));
    for (unsigned i = 0; i < profile->functions->len; i++)
        write_function(writer, profile->functions->pdata[i]);
    for (unsigned i = 0; i < profile->paths->len; i++)
        write_sample(writer, work, profile->paths->pdata[i], metrics);
}

bool pprof_write(Report *report, FILE *out, GError **error)
{
    if (isatty(fileno(out)))
        return error_set(error, "the pprof format is not text: add -o FILE");
    g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
    Writer writer = {gzdopen(dup(fileno(out)), "wb"), strings};
    if (writer.out)
        write_profile(&writer, report->work);
    return gzclose(writer.out) == Z_OK || error_set_errno(error, "cannot write the pprof file");
}
