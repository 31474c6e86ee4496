// Under a plain program that has loaded an instrumented library, libc comes before us in the search
// order. That program would see our signal handlers, and exit or confine itself without our
// knowing.
#pragma once

// Binds the names of the vital interposers to us, in the files that are loaded and in those to
// come. Does nothing where they lead to us already.
void host_rebind(void);
