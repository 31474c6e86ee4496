// Why a run is slow, where, and what a fix would gain. profwrap-findings(7) lists the rules.
//
//     finding.h     one finding
//     thresholds.h  every number that decides whether there is one
//     inquiry.h     what a rule works with
//     blame.h       from time in libraries and calls to the user's function and line
//     rules.def     the rules, each of which is one file in rules/
//     folding.h     which findings are only symptoms of others
//     verdict.h     what is said of a run that has none, or cannot be judged
#pragma once

#include "analysis/analysis.h"
#include "analysis/findings/finding.h"

typedef struct {
    GArray *list;        // Finding, the weightiest first
    const char *verdict; // whole sentences; NULL if the findings say all
    GStringChunk *strings;
} Findings;

Findings *findings_find(Analysis *analysis);
void findings_free(Findings *findings);

// "28%" or "20-45%"; NULL if it is unknown. The caller frees it.
char *gain_text(Gain gain);
