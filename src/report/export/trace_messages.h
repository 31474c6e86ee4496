// The messages of one process in a trace: what each MPI call sent and received, and the arrows.
#pragma once

#include "profile/profile.h"

#include <stdio.h>

// By thread, then by time.
typedef GArray TraceMessages;

// The caller unrefs the array.
TraceMessages *trace_messages_read(Profile *profile, const Process *process);

// Writes the event's "args" with a comma before them, if the call had messages. Times are since the
// process's start.
void trace_messages_write_args(const TraceMessages *messages, const Thread *thread,
                               uint64_t start_ns, uint64_t end_ns, FILE *out);

// Writes this thread's ends of the arrows, each after a comma. `shift_ns` is added to their times.
void trace_messages_write_arrows(const TraceMessages *messages, const Thread *thread, unsigned pid,
                                 unsigned tid, uint64_t shift_ns, FILE *out);
