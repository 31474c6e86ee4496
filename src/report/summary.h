// The lines that head a report: what ran, where its time went, and what is set apart.
#pragma once

#include "analysis/analysis.h"

// The caller unrefs the array of sentences, which hold the user's bytes.
GPtrArray *summary_lines(Analysis *analysis);
