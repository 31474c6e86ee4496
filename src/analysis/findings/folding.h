// One cause gives one finding.
#pragma once

#include "analysis/findings/finding.h"

// Takes the symptoms of other findings out of an array of Finding, and puts the weightiest first.
// If other programs took the processors, waiting tells nothing about the program, so the
// findings that rest on it go too.
void findings_fold(GArray *findings, bool is_disturbed);
