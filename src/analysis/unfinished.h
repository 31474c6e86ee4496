// What a run lacks because its processes still run, were killed outright, or were out of reach.
#pragma once

#include "profile/profile.h"

// Adds a notice for each such case, and marks the profile as incomplete. `runs` are what it was
// read from.
void unfinished_add_notices(Profile *profile, char *const *runs);
