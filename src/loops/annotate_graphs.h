// Adds the loops of each module's graphs, and the counts of all processes.
#pragma once

#include "loops/annotation.h"

void annotate_graphs(Annotation *annotation);
