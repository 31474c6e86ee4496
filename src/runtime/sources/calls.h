// Recording calls that have no hooks: MPI, I/O, waits and marked regions. They appear in the call
// tree by name. None of these functions changes errno, allocates with malloc or takes a lock, so
// they are safe in signal handlers and before main.
#pragma once

#include "format/callee.h"

// Starts timing a call. Returns NULL if it is not recorded: when it is made by another wrapped
// call (so each is counted once), or by the profiler itself.
ProfwrapCall *profwrap_call_begin(const ProfwrapCallee *callee, void *here);

// Ends it and returns its duration in clock ticks. NULL is accepted, and gives 0.
uint64_t profwrap_call_end(ProfwrapCall *call, uint64_t bytes_out, uint64_t bytes_in);

// Counts a call too short to time, such as a putc into a buffer. Returns 0 if it is not recorded.
int profwrap_call_count(const ProfwrapCallee *callee, void *here, uint64_t bytes_out,
                        uint64_t bytes_in);

// A region lies within the calling function and holds the calls made until its end, or until that
// function returns. The name is copied, and regions of equal name are the same.
void profwrap_region_open(const char *name, void *here);
PROFWRAP_EXPORT void profwrap_region_close(const char *name);

// Makes this process one rank of the run that all processes giving the same `job` share. The text
// becomes part of a folder's name. A later call replaces an earlier one.
void profwrap_join_job(const char *job, int rank, int ranks);

// Writes the profile as it stands, marked partial: before something that may never return.
void profwrap_snapshot(void);
