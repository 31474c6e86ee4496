// What the kernel counted for a run's processes, as time(1) reports it.
#pragma once

#include "profile/metrics.h"

typedef struct {
    MetricValue user_ns;
    MetricValue system_ns;
    MetricValue page_faults;
    MetricValue peak_resident_bytes; // of the largest process
    uint64_t preempted_ns;           // runnable but without a processor, also within wrapped calls
} Usage;

Usage usage_of(const Profile *profile);
