// For the rules about what the compiler did with loops.
#pragma once

#include "analysis/findings/blame.h"

// `kind` is that of the loop's remark.
typedef bool LoopTest(const SourceLoop *loop, RemarkKind kind);

typedef struct {
    const SourceLoop *hottest; // NULL if no loop with time passes the test
    double all_ns;
} LoopSum;

LoopSum loop_sum(Inquiry *inquiry, LoopTest *test);

// Gives the finding its culprit, evidence and command. `predicate` ends "the loop in solve ...".
void loop_sum_report(Inquiry *inquiry, const LoopSum *sum, Finding finding, const char *predicate);
