// The lines that head a report: what ran, where its time went, and what is set apart.
#pragma once

#include "analysis/findings/findings.h"

// The caller unrefs the array of sentences, which hold the user's bytes.
GPtrArray *summary_lines(Analysis *analysis);

// A finding's gain and evidence, as one such sentence. The caller frees it.
char *summary_of_finding(const Finding *finding);
