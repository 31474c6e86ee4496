// One cause gives one finding.
#pragma once

#include "analysis/findings/finding.h"

// Takes the symptoms of other findings out of an array of Finding, and puts the weightiest first.
// In a disturbed run, waiting tells nothing about the program, so the
// findings that rest on it go too.
void findings_fold(GArray *findings, bool is_disturbed);
