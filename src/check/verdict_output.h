// A verdict as prof-check prints it; prof-check(1) describes both forms.
#pragma once

#include <jansson.h>

#include "check/verdict.h"

// In each function, `path` is the name that the user gave and `wanted` is the -p option or NULL.

// Lines of text, which the caller frees.
char *verdict_as_text(const Verdict *verdict, const char *path, const char *wanted);

// One element of "files".
json_t *verdict_as_json(const Verdict *verdict, const char *path, const char *wanted);
json_t *verdict_error_as_json(const GError *error, const char *path);
