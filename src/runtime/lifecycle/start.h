// The start of recording in a new process; base/process.h declares process_start.
#pragma once

// In the child of a fork that ran no handlers. Leaves errno alone.
void start_again_in_child(void);
