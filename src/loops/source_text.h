// A source file's text, if it is still what was compiled.
#pragma once

#include "loops/annotation.h"

// Returns its lines, with tabs expanded and without their ends; the caller unrefs the array. Fails,
// with a sentence for the user, if the file cannot be read or has changed since the build.
GPtrArray *source_text_read(const SourceFile *file, GError **error);

// Whether a line is only structure, such as `}`, `else` or END DO. A compiler may give such a line
// code, but it is no statement to count.
bool source_text_is_structure(const char *line, bool is_fortran);
