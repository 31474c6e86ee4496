// prof-wrap --list-events: the processor, and the PAPI events that can be counted on it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// Fails if PAPI cannot be loaded or started.
bool events_list(FILE *out, GError **error);
