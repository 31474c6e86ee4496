// What /proc tells about this machine and its processes.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// Reads /proc/PROCESS/NAME, and returns its length. The text ends with a NUL.
size_t node_read_about(pid_t process, const char *name, char *text, size_t size);

// A number that no other process ever has, on any machine; or 0.
uint64_t node_process_identity(pid_t process);

// A number that is the same for all processes that read the same monotonic clock. Never 0.
uint64_t node_clock_identity(void);
