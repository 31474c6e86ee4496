// The recorder's side of runtime/counters.h.
#pragma once

struct thread;

// How many events are counted; 0 if none.
unsigned counting_events(void);

void counting_start(struct thread *thread);
void counting_stop(struct thread *thread);

// Charges the events since the last call to the calling thread's owner.
void counting_charge(struct thread *thread);
