// What the kernel says of this process in /proc/self/status.
#pragma once

// Sets process.umask and process.has_inherited_seccomp.
void status_read(void);
