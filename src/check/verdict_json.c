#include "check/verdict_output.h"

// JSON is UTF-8, and a file's name need not be.
static json_t *text_or_null(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

typedef json_t *Converter(const void *item);

static json_t *array_of(const GPtrArray *items, Converter *convert)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < items->len; i++)
        json_array_append_new(array, convert(items->pdata[i]));
    return array;
}

static json_t *string_as_json(const void *item)
{
    return text_or_null(item);
}

static json_t *detection_as_json(const void *item)
{
    static const char *const states[] = {[STATE_RECORDS] = "instrumented",
                                         [STATE_INERT] = "records-nothing",
                                         [STATE_USABLE] = "usable",
                                         [STATE_MENTIONED] = "mentioned"};
    const Detection *detection = item;
    json_t *object = json_object();
    json_object_set_new(object, "name", text_or_null(detection->profiler));
    json_object_set_new(object, "title", text_or_null(detection->title));
    json_object_set_new(object, "state", json_string(states[detection->state]));
    json_object_set_new(object, "evidence", array_of(detection->evidence, string_as_json));
    json_object_set_new(object, "reason", text_or_null(detection->problem));
    json_object_set_new(object, "cure", text_or_null(detection->cure));
    return object;
}

static json_t *missing_as_json(const void *item)
{
    const MissingSource *missing = item;
    return json_pack("{so ss}", "source", text_or_null(missing->source), "reason", missing->reason);
}

static json_t *coverage_as_json(const void *item)
{
    const Coverage *coverage = item;
    json_t *object = json_object();
    json_object_set_new(object, "path", text_or_null(coverage->path));
    json_object_set_new(object, "instrumented", json_integer(coverage->instrumented));
    json_object_set_new(object, "missing", array_of(coverage->missing, missing_as_json));
    json_object_set_new(object, "exact", json_boolean(coverage->exact));
    return object;
}

json_t *verdict_as_json(const Verdict *verdict, const char *path, const char *wanted)
{
    json_t *object = json_object();
    json_object_set_new(object, "path", text_or_null(path));
    json_object_set_new(object, "binary", text_or_null(verdict->binary->path));
    json_object_set_new(object, "kind", json_string(binary_kind_name(verdict->binary->kind)));
    json_object_set_new(object, "instrumented", json_boolean(verdict_records(verdict, wanted)));
    json_object_set_new(object, "profilers", array_of(verdict->detections, detection_as_json));
    json_object_set_new(object, "coverage", array_of(verdict->coverage, coverage_as_json));
    json_object_set_new(object, "libraries_not_found", array_of(verdict->unfound, string_as_json));
    return object;
}

json_t *verdict_error_as_json(const GError *error, const char *path)
{
    return json_pack("{so so}", "path", text_or_null(path), "error", text_or_null(error->message));
}
