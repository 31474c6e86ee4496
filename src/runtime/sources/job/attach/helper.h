// Running prof-mpi-wrappers from within the user's program, which must not notice the child.
#pragma once

enum { MOST_LIBRARIES = 16 };

// `libraries` ends with NULL. Returns the path of their wrappers, or else why there are none; ""
// if the libraries are no MPI.
const char *helper_ask(const char *const *libraries);
