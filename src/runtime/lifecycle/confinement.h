#pragma once

// For a system call that the program is about to make: if it confines the process, saves the
// profile while that is possible, or steps aside.
void confinement_before_call(long number, const long *arguments);
