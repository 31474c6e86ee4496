#include "check/recogniser.h"

#include "check/coverage.h"
#include "check/traces.h"
#include "definition/catalogue.h"

struct Recogniser {
    GPtrArray *definitions;
    TraceIndex *index;
};

// A specimen, with what has been read of it.
typedef struct {
    const Specimen *specimen;
    Traces *traces;
    SignaturePlace place;
    bool marked; // for the profiler in question
} Subject;

Recogniser *recogniser_new(GError **error)
{
    GPtrArray *definitions = definition_load_all(error);
    if (!definitions)
        return NULL;
    Recogniser *recogniser = g_new(Recogniser, 1);
    *recogniser = (Recogniser){definitions, trace_index_new()};
    for (unsigned i = 0; i < definitions->len; i++) {
        const Definition *definition = definitions->pdata[i];
        CONFIG_EACH (sign, definition->recognition.signs)
            trace_index_add(recogniser->index, *sign);
        CONFIG_EACH (rule, definition->recognition.silent)
            trace_index_add(recogniser->index, &(*rule)->when);
    }
    return recogniser;
}

void recogniser_free(Recogniser *recogniser)
{
    trace_index_free(recogniser->index);
    g_ptr_array_unref(recogniser->definitions);
    g_free(recogniser);
}

static bool is_needed_after(const Dynamic *dynamic, const char *library, const char *const *others)
{
    for (unsigned i = 0; i < dynamic->needed->len && dynamic->needed->pdata[i] != library; i++)
        if (patterns_match(others, dynamic->needed->pdata[i]))
            return true;
    return false;
}

// `found` receives the trace of each kind that the signature asks for.
static bool holds(const Subject *subject, const Signature *signature,
                  const char *found[TRACE_KINDS])
{
    if ((signature->places && !(signature->places & subject->place)) ||
        (signature->is_static && !subject->specimen->binary->is_static) ||
        (signature->is_marked && !subject->marked) ||
        (signature->is_stripped && !traces_stripped(subject->traces)))
        return false;
    for (int kind = 0; kind < TRACE_KINDS; kind++) {
        found[kind] = NULL;
        if (signature->patterns[kind] &&
            !(found[kind] = traces_find(subject->traces, kind, signature->patterns[kind])))
            return false;
    }
    if (signature->after && found[TRACE_NEEDS] &&
        !is_needed_after(subject->specimen->binary->dynamic, found[TRACE_NEEDS], signature->after))
        return false;
    const char *unused[TRACE_KINDS];
    CONFIG_EACH (part, signature->with)
        if (!holds(subject, *part, unused))
            return false;
    CONFIG_EACH (part, signature->unless)
        if (holds(subject, *part, unused))
            return false;
    return true;
}

// Of a signature's traces, the last kind is the evidence: the cheaper ones only spare its search.
static char *describe(const Signature *sign, const char *const found[TRACE_KINDS])
{
    static const char *const verbs[TRACE_KINDS] = {
        [TRACE_NEEDS] = "needs ",
        [TRACE_CALLS] = "calls ",
        [TRACE_DEFINES] = "defines ",
        [TRACE_STUB] = "has an empty ",
        [TRACE_SECTION] = "has the section ",
        [TRACE_OPTION] = "was compiled with ",
        [TRACE_TEXT] = "has the text ",
    };
    int kind = TRACE_KINDS - 1;
    while (kind > 0 && !found[kind])
        kind--;
    const char *quote = kind == TRACE_TEXT ? "\"" : "";
    return g_strconcat(verbs[kind], quote, found[kind], quote, sign->means ? " (" : NULL,
                       sign->means, ")", NULL);
}

static bool is_marked_for(const Binary *binary, const Definition *definition)
{
    for (unsigned i = 0; i < binary->marks->len; i++)
        if (mark_instruments_for(g_array_index(binary->marks, Mark, i), definition->name))
            return true;
    return false;
}

static const SilentRule *find_silence(Subject subject, const Definition *definition)
{
    if (subject.specimen->in_program)
        subject.place = IN_PROGRAM;
    const char *unused[TRACE_KINDS];
    CONFIG_EACH (rule, definition->recognition.silent)
        if (holds(&subject, &(*rule)->when, unused))
            return *rule;
    return NULL;
}

// A mark says how the objects were compiled, but a program must show the profiler itself.
static bool lost_at_link(const Subject *subject, const Definition *definition)
{
    bool hides_all = subject->specimen->binary->is_static && traces_stripped(subject->traces);
    return subject->place == IN_PROGRAM && definition->recognition.signs && !hides_all;
}

static Detection *examine(const Subject *subject, const Definition *definition)
{
    static const DetectionState states[] = {[SIGNS_PROVE] = STATE_RECORDS,
                                            [SIGNS_ALLOW] = STATE_USABLE,
                                            [SIGNS_MENTION] = STATE_MENTIONED};
    bool marked = subject->marked;
    DetectionState state = marked ? STATE_RECORDS : states[definition->recognition.weight];
    g_autoptr(Detection) detection = NULL;
    CONFIG_EACH (sign, definition->recognition.signs) {
        const char *found[TRACE_KINDS];
        if (!holds(subject, *sign, found))
            continue;
        if (!detection)
            detection = detection_new(definition->name, definition->title, state);
        g_ptr_array_add(detection->evidence, describe(*sign, found));
    }
    if (!detection && !marked)
        return NULL;

    const SilentRule *silence = find_silence(*subject, definition);
    if (silence && state != STATE_RECORDS)
        return NULL;
    if (!detection) {
        detection = detection_new(definition->name, definition->title, state);
        if (lost_at_link(subject, definition))
            detection_set_problem(detection,
                                  "it was compiled for this profiler, but has none of it",
                                  "link it with prof-wrap -p too; a profiler that works by "
                                  "annotations needs some in the source");
    } else if (silence) {
        detection_set_problem(detection, silence->reason, silence->cure);
    }
    if (marked)
        g_ptr_array_add(detection->evidence, g_strdup("has profwrap's mark for this profiler"));
    return g_steal_pointer(&detection);
}

void recogniser_examine(const Recogniser *recogniser, const Specimen *specimen,
                        GPtrArray *detections)
{
    g_autoptr(Traces) traces = traces_read(recogniser->index, specimen->binary, specimen->content);
    Subject subject = {specimen, traces, IN_OBJECT, false};
    if (specimen->binary->kind == BINARY_PROGRAM)
        subject.place = IN_PROGRAM;
    else if (specimen->binary->kind == BINARY_SHARED_LIBRARY)
        subject.place = IN_LIBRARY;
    for (unsigned i = 0; i < recogniser->definitions->len; i++) {
        const Definition *definition = recogniser->definitions->pdata[i];
        subject.marked = is_marked_for(specimen->binary, definition);
        g_autoptr(Detection) detection =
            definition_is_builtin(definition) ? NULL : examine(&subject, definition);
        if (detection)
            detections_merge(detections, detection, specimen->member);
    }
}

void recogniser_drop_replaced(const Recogniser *recogniser, GPtrArray *detections)
{
    for (unsigned i = 0; i < recogniser->definitions->len; i++) {
        const Definition *definition = recogniser->definitions->pdata[i];
        const Detection *detection = detections_lookup(detections, definition->name);
        if (!detection || detection->state > STATE_INERT)
            continue;
        CONFIG_EACH (name, definition->recognition.replaces)
            g_ptr_array_remove(detections, detections_lookup(detections, *name));
    }
}

const char *recogniser_library_owner(const Recogniser *recogniser, const char *name)
{
    for (unsigned i = 0; i < recogniser->definitions->len; i++) {
        const Definition *definition = recogniser->definitions->pdata[i];
        CONFIG_EACH (sign, definition->recognition.signs)
            if (patterns_match((*sign)->patterns[TRACE_NEEDS], name))
                return definition->name;
    }
    return NULL;
}

const char *recogniser_title(const Recogniser *recogniser, const char *name)
{
    for (unsigned i = 0; i < recogniser->definitions->len; i++) {
        const Definition *definition = recogniser->definitions->pdata[i];
        if (g_ascii_strcasecmp(definition->name, name) == 0)
            return definition->title;
    }
    return NULL;
}
