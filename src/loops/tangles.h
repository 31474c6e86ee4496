// Fortran constructs whose lines gfortran has mixed up beyond what graph_clean_lines can mend: a
// SELECT CASE whose jump is not found or whose cases do nothing, and a DO CONCURRENT that is not
// found as one loop. They get no counts.
#pragma once

#include "loops/nest.h"

// Returns an array of const struct statement *, for `nest->tangles`. The loops must have their
// names.
GPtrArray *tangles_find(const Nest *nest);

bool tangles_hold_line(const Nest *nest, struct place place);
bool tangles_hold_loop(const Nest *nest, const struct nest_loop *loop);
