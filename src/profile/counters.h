// PAPI counts of a run with PROFWRAP_EVENTS, merged as the times are.
#pragma once

#include "profile/profile.h"

// Adds a metric for each event.
void profile_read_counters(Profile *profile);
