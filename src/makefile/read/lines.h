// A Makefile's text as logical lines. Nothing is expanded or evaluated: that is make's job.
// The reader is lossless: the lines, end to end, are the text.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { MAKEFILE_MAX_BYTES = 64 << 20 };

typedef enum {
    LINE_BLANK,
    LINE_COMMENT,
    LINE_RECIPE,
    LINE_RULE,
    LINE_ASSIGNMENT,        // a whole define ... endef too
    LINE_TARGET_ASSIGNMENT, // target: NAME = value
    LINE_INCLUDE,
    LINE_OTHER, // a conditional, another directive or a bare expansion
} LineKind;

// A part of the text.
typedef struct {
    const char *start;
    size_t length;
} TextSpan;

typedef struct {
    LineKind kind;
    TextSpan text;  // with its continuation lines and its line end
    TextSpan name;  // the variable assigned
    TextSpan value; // what is assigned or included, or else the whole line; without blanks around
    unsigned depth; // how many conditionals are open before it
} MakefileLine;

// An array of MakefileLine, which points into `text`.
GArray *lines_read(const char *text);

// The start of the next physical line, or the end of the text.
const char *text_next_line(const char *at);

bool span_is(TextSpan span, const char *text);
bool span_contains(TextSpan span, const char *text);

// The content of a Makefile. Refuses what is not a regular file, is too large or is not text that
// make reads.
char *makefile_load(const char *path, GError **error);

// Whether both names lead to one file.
bool makefile_is_same(const char *path, const char *other);
