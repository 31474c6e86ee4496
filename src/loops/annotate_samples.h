// Adds each sample to its line, to the lines that it was inlined into, and to their loops.
#pragma once

#include "loops/annotation.h"

void annotate_samples(Annotation *annotation);
