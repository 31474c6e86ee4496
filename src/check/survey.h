// Judges what prof-check was given: a file, or all the binaries below a directory.
#pragma once

#include "check/verdict.h"

// Exactly one of `verdict` and `error` is set.
typedef void SurveyListener(const char *path, const Verdict *verdict, const GError *error,
                            void *data);

// Tells `listen` of each file, in order of name. A search follows no symbolic link and passes
// over files that hold no code; finding none at all is an error.
void survey(Checker *checker, const char *path, SurveyListener *listen, void *data);
