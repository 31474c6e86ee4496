// The metrics that describe the processors on which a run took place.
#pragma once

// Of a thread: how many processors its affinity allowed when it ended, and the lowest one's number
// plus 1. Threads of one host that agree in both are taken to share the same processors.
#define METRIC_PROCESSORS "processors"
#define METRIC_FIRST_PROCESSOR "first_processor"

// Of a process: how many processors its machine or container has, and the size of their widest
// vectors, which is known only on x86-64.
#define METRIC_MACHINE_PROCESSORS "machine_processors"
#define METRIC_VECTOR_BYTES "vector_bytes"
