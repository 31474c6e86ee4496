// What makes ranks late at a site. A lead-up is what a rank ran just before a call; the cause is
// the function that has more time in the lead-ups of those who are late than of those who wait.
//
// Where one rank is late throughout, its lead-ups are compared with those of the rank that waits
// most. Where the late rank changes from step to step, the site's short calls are compared with its
// long ones. Where neither differs, the ranks take turns, and the cause precedes the late call.
#pragma once

#include "analysis/mpi/sites.h"
#include "analysis/mpi/waits.h"

// The time of the site's timed calls that is waiting for ranks with a longer lead-up.
double causes_uneven_ns(const Site *site);

// Sets the wait's cause and late rank, if they can be told. `waiting_share` is of the site's time.
void causes_find(Profile *profile, const Site *site, double waiting_share, MpiWait *wait);
