// Gives the compiler's remarks to the loops and lines that annotate_graphs has added.
#pragma once

#include "loops/annotation.h"

void annotate_remarks(Annotation *annotation);
