// The recorder's side of runtime/counters.h.
#pragma once

struct thread;

// How many events are counted; 0 if none.
unsigned counter_readings_width(void);

void counter_readings_start(struct thread *thread);
void counter_readings_stop(struct thread *thread);

// Charges the events since the last call to the calling thread's owner.
void counter_readings_charge(struct thread *thread);
