// Writes the profile when a signal is about to end the program, which then dies of it as usual.
// The program never sees our handlers: sigaction and signal report what it set itself.
#pragma once

void signals_start(void);
