// Guided use on a terminal: from a program or Makefile to a report, one question at a time.
#pragma once

#include "makefile/propose/propose.h"

// Takes the same as project_find(). Returns the exit status. The end of input quits.
int guide_run(const char *operand, char *const *make_arguments, AdaptOptions *options);
