#include "check/detection.h"

// An archive may repeat the same evidence in every member.
enum { MOST_EVIDENCE = 8 };

Detection *detection_new(const char *profiler, const char *title, DetectionState state)
{
    Detection *detection = g_new0(Detection, 1);
    detection->profiler = g_strdup(profiler);
    detection->title = g_strdup(title);
    detection->state = state;
    detection->evidence = g_ptr_array_new_with_free_func(g_free);
    return detection;
}

void detection_free(Detection *detection)
{
    if (!detection)
        return;
    g_ptr_array_unref(detection->evidence);
    g_free(detection->profiler);
    g_free(detection->title);
    g_free(detection->problem);
    g_free(detection->cure);
    g_free(detection);
}

void detection_set_problem(Detection *detection, const char *problem, const char *cure)
{
    g_free(detection->problem);
    g_free(detection->cure);
    detection->state = STATE_INERT;
    detection->problem = g_strdup(problem);
    detection->cure = g_strdup(cure);
}

GPtrArray *detections_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)detection_free);
}

Detection *detections_lookup(const GPtrArray *detections, const char *profiler)
{
    for (unsigned i = 0; i < detections->len; i++) {
        Detection *detection = detections->pdata[i];
        if (g_ascii_strcasecmp(detection->profiler, profiler) == 0)
            return detection;
    }
    return NULL;
}

void detections_merge(GPtrArray *detections, const Detection *detection, const char *where)
{
    Detection *joined = detections_lookup(detections, detection->profiler);
    if (!joined) {
        joined = detection_new(detection->profiler, detection->title, STATE_MENTIONED);
        g_ptr_array_add(detections, joined);
    }
    if (detection->state < joined->state) {
        detection_set_problem(joined, detection->problem, detection->cure);
        joined->state = detection->state;
    }
    for (unsigned i = 0; i < detection->evidence->len && joined->evidence->len < MOST_EVIDENCE;
         i++) {
        const char *evidence = detection->evidence->pdata[i];
        char *text = where ? g_strconcat(where, " ", evidence, NULL) : g_strdup(evidence);
        if (g_ptr_array_find_with_equal_func(joined->evidence, text, g_str_equal, NULL))
            g_free(text);
        else
            g_ptr_array_add(joined->evidence, text);
    }
}
