// How fast the processor runs just now. Its clock rate follows its heat and, on a shared host, the
// neighbours' load, so that one program's processor time drifts by 10% within a minute.
#pragma once

#include <stdint.h>

// The processor time that a fixed number of cycles takes. Finding it takes about 4 ms.
uint64_t pace_measure_ns(void);
