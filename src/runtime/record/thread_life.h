// The start and end of a thread's recording.
#pragma once

// Starts recording the calling thread, unless memory has run out. The recording ends by itself.
void thread_start(void);

// In a forked child: keeps the active calls, and forgets all counts and all other threads.
void thread_restart_after_fork(void);
