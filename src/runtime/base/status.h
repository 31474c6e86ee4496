// What the kernel says of this process in /proc/self/status. One thread may ask at a time.
#pragma once

#include <stdint.h>

// Sets process.umask and process.has_inherited_seccomp.
void status_read(void);

// 0 if unknown. Unlike getrusage's, it is never that of the program before an exec.
uint64_t status_peak_resident_bytes(void);
