// The recorder's side of runtime/counters.h.
#pragma once

typedef struct Thread Thread;

// How many events are counted; 0 if none.
unsigned counter_readings_width(void);

void counter_readings_start(Thread *thread);
void counter_readings_stop(Thread *thread);

// Charges the events since the last call to the calling thread's owner.
void counter_readings_charge(Thread *thread);
