// PROFWRAP_EVENTS: counting PAPI events on every thread that is recorded.
#pragma once

// At the start of the process, once it has joined its job: only the first rank complains.
void events_start(void);
