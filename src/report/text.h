// Users' bytes (names, paths, source lines) as text that is safe to show.
#pragma once

#include <glib.h>

// Valid UTF-8 on one line: control characters, direction overrides and bytes that are not UTF-8
// become escapes such as \n and \x1b. The caller frees it.
char *text_printable(const char *bytes);

// The terminal columns that printable text takes.
unsigned text_width(const char *text);

// The bytes of printable text that go on a line of `width` columns: at least one character, and up
// to a space if there is one in the line's second half.
size_t text_line_length(const char *text, unsigned width);

// These return printable text of at most `width` columns, which the caller frees.
char *text_fit(const char *bytes, unsigned width);      // keeps the start
char *text_fit_path(const char *bytes, unsigned width); // keeps the end
// A function's name. It loses template arguments, then parameters, then outer scopes, and then
// the word of a tag such as " [OpenMP 1]".
char *text_fit_name(const char *bytes, unsigned width);

// The same, but where that would make it look like one of `others`, as the instances of a template
// do, it ends with the words that tell it from them: "sort [double]".
char *text_fit_name_among(const char *bytes, const char *const *others, size_t count,
                          unsigned width);

// The same as text_fit_name without the last step: all scopes stay, so the result may be wider.
char *text_abridge_name(const char *bytes, unsigned width);

// The width below which text_fit_name leaves too little to know the function by.
unsigned text_least_name_width(const char *bytes);

// Short forms for people, such as "12.3 ms" and "4.0 MiB". The caller frees them.
char *text_duration(double ns);
char *text_bytes(guint64 bytes);
char *text_date(guint64 unix_ns); // local time
